package io.jmpi.tune.page;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;

/** Quantities as people read them, to three digits. */
final class Figures {
    private static final List<String> BYTE_UNITS = List.of("B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB");
    private static final MathContext DIGITS = new MathContext(3);

    private Figures() {}

    static String seconds(double seconds) {
        double size = Math.abs(seconds);
        if (size == 0 || size >= 0.9995) {
            return rounded(seconds) + " s";
        } else if (size >= 0.9995e-3) {
            return rounded(seconds * 1e3) + " ms";
        }
        return size >= 0.9995e-6 ? rounded(seconds * 1e6) + " us" : rounded(seconds * 1e9) + " ns";
    }

    static String nanos(long nanos) {
        return seconds(nanos / 1e9);
    }

    static String bytes(long bytes) {
        int unit = 0;
        double amount = (double) bytes;
        while (amount >= 1024 && unit < BYTE_UNITS.size() - 1) {
            amount /= 1024;
            unit++;
        }
        return rounded(amount) + " " + BYTE_UNITS.get(unit);
    }

    static String count(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String count(long count, String noun) {
        return count(count) + " " + noun + (count == 1 ? "" : "s");
    }

    static String percent(double share) {
        return String.format(Locale.ROOT, "%.1f%%", 100 * share);
    }

    static double share(long part, long whole) {
        return whole > 0 ? (double) part / (double) whole : 0;
    }

    private static String rounded(double value) {
        if (!Double.isFinite(value)) {
            return String.valueOf(value);
        }
        return Math.abs(value) >= 100
                ? count(Math.round(value))
                : BigDecimal.valueOf(value).round(DIGITS).stripTrailingZeros().toPlainString();
    }
}
