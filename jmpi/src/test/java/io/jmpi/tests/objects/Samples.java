package io.jmpi.tests.objects;

import java.io.File;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.chrono.Chronology;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;

/** Random nested values whose {@code equals} compares all that they hold. */
final class Samples {
    private enum Colour {
        RED,
        GREEN {
            @Override
            public String toString() {
                return "a constant with a body";
            }
        }
    }

    private record Pair<A, B>(A first, B second) {
        private record Inner(int number, double fraction, char letter, Colour colour) {}
    }

    private record Empty() {}

    private static final Locale[] LOCALES = Locale.availableLocales()
            .sorted(Comparator.comparing(Locale::toString)) // their order differs between JVMs
            .toArray(Locale[]::new);

    private Samples() {}

    static Object value(Random random, int depth) {
        if (depth == 0 || random.nextInt(4) == 0) {
            return scalar(random);
        }
        List<Object> parts = new ArrayList<>();
        Map<Object, Object> map = new HashMap<>();
        for (int left = random.nextInt(4); left > 0; left--) {
            parts.add(value(random, depth - 1));
            map.put(scalar(random), parts.getLast());
        }
        return switch (random.nextInt(7)) {
            case 0 -> parts;
            case 1 -> new HashSet<>(parts);
            case 2 -> map;
            case 3 -> new Pair<>(parts, value(random, depth - 1));
            case 4 -> Optional.ofNullable(value(random, depth - 1));
            case 5 -> new TreeMap<>(Map.of("b", parts, "a", map));
            default -> Map.entry(new TreeSet<>(List.of(3, 1, 2)), parts);
        };
    }

    @SuppressWarnings("JavaUtilDate")
    static Object scalar(Random random) {
        long bits = random.nextLong();
        ZonedDateTime zoned = Instant.ofEpochMilli(bits >> 20)
                .atZone(ZoneId.of(pick(random, "Asia/Kathmandu", "America/New_York", "UTC+02:00", "Z")));
        Object[] choices = {
            null,
            bits < 0,
            (byte) bits,
            (char) bits,
            (short) bits,
            (int) bits,
            bits,
            Float.intBitsToFloat((int) bits),
            Double.longBitsToDouble(bits),
            "caf\u00e9 " + bits,
            "\ud800 alone, " + (char) bits,
            bits < 0 ? Colour.RED : Colour.GREEN,
            new Empty(),
            new Pair.Inner((int) bits, -0.0, 'x', Colour.GREEN),
            BigInteger.valueOf(bits).pow(3),
            BigDecimal.valueOf(bits, (byte) bits),
            new UUID(bits, ~bits),
            BitSet.valueOf(new long[] {bits, 1}),
            new Date(bits),
            URI.create("file:///a%20b?" + bits),
            Path.of("/a b", "..", Long.toString(bits)),
            new File("a/" + bits),
            pick(random, LOCALES),
            Locale.of("xx", "not a country", "a b"),
            Locale.forLanguageTag("sr-Latn-RS-u-nu-arab"),
            Currency.getInstance(bits < 0 ? "JPY" : "EUR"),
            bits < 0 ? EnumSet.noneOf(Colour.class) : EnumSet.of(Colour.GREEN),
            bits < 0 ? new EnumMap<>(Colour.class) : new EnumMap<>(Map.of(Colour.GREEN, bits)),
            Period.of((int) bits, (short) bits, -3),
            Year.of((short) bits),
            YearMonth.of((short) bits, 12),
            MonthDay.of(2, 29),
            pick(random, DayOfWeek.values()),
            zoned.getZone(),
            zoned.getOffset(),
            zoned,
            zoned.toOffsetDateTime(),
            zoned.toOffsetDateTime().toOffsetTime(),
            ZonedDateTime.of(2025, 10, 26, 2, 30, 0, 0, ZoneId.of("Europe/Berlin"))
                    .withLaterOffsetAtOverlap(),
            Chronology.of(pick(random, "Japanese", "Minguo", "ThaiBuddhist")).dateEpochDay(bits >>> 50),
            Instant.ofEpochMilli(bits),
            Duration.ofNanos(bits),
            LocalDate.ofEpochDay((short) bits),
            LocalTime.ofNanoOfDay(bits >>> 20),
            LocalDateTime.of(2000, 2, 29, 1, 2).plusNanos(bits),
            bits < 0 ? OptionalInt.empty() : OptionalInt.of((int) bits),
            bits < 0 ? OptionalLong.empty() : OptionalLong.of(bits),
            bits < 0 ? OptionalDouble.empty() : OptionalDouble.of(bits / 3.0)
        };
        return choices[random.nextInt(choices.length)];
    }

    @SafeVarargs
    private static <T> T pick(Random random, T... choices) {
        return choices[random.nextInt(choices.length)];
    }

    /** Every kind of array, with this many elements in the primitive ones. */
    static Object[] arrays(Random random, int length) {
        boolean[] booleans = new boolean[length];
        byte[] bytes = new byte[length];
        char[] chars = new char[length];
        short[] shorts = new short[length];
        float[] floats = new float[length];
        random.nextBytes(bytes);
        for (int i = 0; i < length; i++) {
            booleans[i] = random.nextBoolean();
            chars[i] = (char) random.nextInt();
            shorts[i] = (short) random.nextInt();
            floats[i] = random.nextFloat();
        }
        return new Object[] {
            booleans,
            bytes,
            chars,
            shorts,
            floats,
            random.ints(length).toArray(),
            random.longs(length).toArray(),
            new double[][] {random.doubles(length).toArray(), null, {}},
            new String[] {"x".repeat(length), null},
            new Colour[][] {{Colour.GREEN}},
            new Record[] {new Empty()}
        };
    }
}
