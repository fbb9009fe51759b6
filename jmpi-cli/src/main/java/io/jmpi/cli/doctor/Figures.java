package io.jmpi.cli.doctor;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Numbers as the report shows them: in ASCII, and the same in every locale. */
final class Figures {
    private Figures() {}

    static String exact(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    /** With two digits that count. */
    static String rough(double number) {
        BigDecimal rounded = BigDecimal.valueOf(number).round(new MathContext(2));
        return number >= 10 ? exact(rounded.longValue()) : rounded.toPlainString();
    }

    static String count(long number, String noun) {
        return exact(number) + " " + noun + (number == 1 ? "" : "s");
    }

    static String bytes(long bytes) {
        return rough(bytes / (double) (1 << 30)) + " GiB";
    }

    static String rate(double bytesPerSecond) {
        return rough(bytesPerSecond / 1e6) + " MB/s";
    }

    static String time(double seconds) {
        return rough(seconds * 1e6) + " us";
    }
}
