package io.jmpi.cli.options;

import io.jmpi.cli.Refusal;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times, rates and sizes with their units. */
public final class Quantity {
    private static final Pattern NUMBER_AND_UNIT =
            Pattern.compile("((?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d{1,2})?)\\s*(\\S*)");
    private static final Pattern RATE_UNIT = Pattern.compile("(?i)(?:([kmgt])(i?))?(?:(bit)(?:/s)?|(b)/s)");
    private static final Pattern SIZE_UNIT = Pattern.compile("(?i)(?:([kmgt])(?:i?b)?|b?)");
    private static final Map<String, Double> TIME_UNITS =
            Map.of("s", 1.0, "ms", 1e-3, "us", 1e-6, "µs", 1e-6, "ns", 1e-9);
    private static final double MOST_BYTES = 1L << 40;

    private Quantity() {}

    static double seconds(String option, String text) throws Refusal {
        Matcher parts = NUMBER_AND_UNIT.matcher(text.strip());
        if (parts.matches()) {
            double number = Double.parseDouble(parts.group(1));
            Double unit = TIME_UNITS.get(parts.group(2).toLowerCase(Locale.ROOT));
            if (unit != null) {
                return number * unit;
            } else if (number == 0 && parts.group(2).isEmpty()) {
                return 0;
            }
        }
        throw Refusal.usage(option + " takes a time in s, ms, us or ns, such as 1.5us, not \"" + text + "\"");
    }

    /** Prefixes are decimal, as in tc, unless an i follows. In b/s and B/s the case tells bits from bytes. */
    static double bytesPerSecond(String option, String text) throws Refusal {
        Matcher parts = NUMBER_AND_UNIT.matcher(text.strip());
        Matcher unit = RATE_UNIT.matcher(parts.matches() ? parts.group(2) : "");
        if (!unit.matches() || Double.parseDouble(parts.group(1)) == 0) {
            throw Refusal.usage(option + " takes a rate above 0, such as 200mbit or 10GB/s, not \"" + text + "\"");
        }
        double prefix = unit.group(1) == null ? 1 : power(unit.group(2).isEmpty() ? 1000 : 1024, unit.group(1));
        return Double.parseDouble(parts.group(1)) * prefix / ("B".equals(unit.group(4)) ? 1 : Byte.SIZE);
    }

    public static long bytes(String option, String text) throws Refusal {
        return parseBytes(text)
                .orElseThrow(() -> Refusal.usage(
                        option + " takes whole bytes up to 1T, such as 8, 64k or 16MiB, not \"" + text + "\""));
    }

    /** Prefixes are binary, as in the settings. Empty unless it is a whole number of bytes up to 1T. */
    public static OptionalLong parseBytes(String text) {
        Matcher parts = NUMBER_AND_UNIT.matcher(text.strip());
        Matcher unit = SIZE_UNIT.matcher(parts.matches() ? parts.group(2) : "?");
        if (!unit.matches()) {
            return OptionalLong.empty();
        }
        double bytes = Double.parseDouble(parts.group(1)) * (unit.group(1) == null ? 1 : power(1024, unit.group(1)));
        return bytes <= MOST_BYTES && bytes == Math.rint(bytes) ? OptionalLong.of((long) bytes) : OptionalLong.empty();
    }

    private static double power(int base, String prefix) {
        return Math.pow(base, 1 + "kmgt".indexOf(prefix.toLowerCase(Locale.ROOT)));
    }

    public static String time(double seconds) {
        if (seconds >= 1) {
            return rounded(seconds) + " s";
        }
        return seconds >= 1e-3 ? rounded(seconds * 1e3) + " ms" : rounded(seconds * 1e6) + " us";
    }

    private static String rounded(double number) {
        return new BigDecimal(number)
                .round(new MathContext(6))
                .stripTrailingZeros()
                .toPlainString();
    }
}
