package io.jmpi.tests.fuzz;

import static org.junit.jupiter.api.Assertions.assertFalse;

import io.jmpi.Codec;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.net.URI;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.Period;
import java.time.ZoneId;
import java.util.Currency;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;

/** Bytes give an IOException, or else a value. No class is built that was not allowed. */
@SuppressWarnings("UnusedVariable") // the codec reads the fields
final class CodecTarget {
    private static final Codec<Object> PLAIN = Codec.standard();
    private static final Codec<Object> ALLOWING =
            PLAIN.allowing(Cell.class).with(UUID.class, Codec.standard(UUID.class));
    private static final AtomicBoolean STRANGER_SEEN = new AtomicBoolean();

    record Node(int weight, String name, List<Node> children) {}

    static final class Cell {
        final Set<Object> held = new LinkedHashSet<>();
        long number;
        Cell next;
    }

    /** One letter from the class that is allowed. */
    static final class Call {
        static {
            STRANGER_SEEN.set(true);
        }
    }

    private CodecTarget() {}

    static boolean accepts(byte[] input) {
        try {
            encode(PLAIN, decode(PLAIN, input)); // what the plain codec gives can be sent on
        } catch (IOException refused) {
            try {
                decode(ALLOWING, input);
            } catch (IOException alsoRefused) {
                return false;
            }
        } finally {
            assertFalse(STRANGER_SEEN.get(), "a class that was not allowed has been initialised");
        }
        return true;
    }

    /** Inputs that name classes, or are otherwise too intricate to spell in the corpus. */
    static List<byte[]> samples() {
        Cell cycle = new Cell();
        cycle.next = new Cell();
        cycle.next.held.addAll(List.of(cycle, new UUID(1, 2), new Cell[] {cycle.next}));
        return Stream.of(
                        new Node(1, "root", List.of(new Node(2, "\u03bb", List.of()))),
                        new DayOfWeek[][] {{DayOfWeek.MONDAY, null}},
                        Map.of(Optional.of(1L), new double[] {1, 2}),
                        new TreeSet<>(List.of(new BigDecimal("1e9"), new BigDecimal("-0.25"))),
                        List.of(
                                Instant.EPOCH.atZone(ZoneId.of("Europe/Oslo")),
                                LocalDateTime.of(2000, 1, 2, 3, 4),
                                Period.ofDays(1)),
                        List.of(URI.create("a:b"), Path.of("a"), Locale.CANADA, Currency.getInstance("EUR")),
                        new EnumMap<>(Map.of(Month.MAY, EnumSet.of(DayOfWeek.FRIDAY))),
                        cycle)
                .map(value -> encode(ALLOWING, value))
                .toList();
    }

    private static Object decode(Codec<Object> codec, byte[] input) throws IOException {
        return codec.decode(new ByteArrayInputStream(input), input.length);
    }

    private static byte[] encode(Codec<Object> codec, Object value) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            codec.encode(value, bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }
}
