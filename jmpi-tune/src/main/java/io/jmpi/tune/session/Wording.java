package io.jmpi.tune.session;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Map;
import java.util.stream.Collectors;

/** Times, trials and gains as the user reads them. */
public final class Wording {
    private static final int LONGEST_VALUE = 48;

    private Wording() {}

    public static String time(double seconds) {
        double size = Math.abs(seconds);
        if (size >= 1 || size == 0) {
            return rounded(seconds) + " s";
        }
        return size >= 1e-3 ? rounded(seconds * 1e3) + " ms" : rounded(seconds * 1e6) + " us";
    }

    public static String outcome(Outcome outcome) {
        return switch (outcome.status()) {
            case FINISHED -> time(outcome.seconds());
            case CUT_SHORT -> "cut short at " + time(outcome.seconds());
            case CRASHED -> "crashed";
            case WRONG_OUTPUT -> "wrong output";
        };
    }

    public static String changes(Map<String, String> changes) {
        return changes.isEmpty()
                ? "defaults"
                : changes.entrySet().stream()
                        .map(change -> change.getKey() + "=" + brief(change.getValue()))
                        .collect(Collectors.joining("  "));
    }

    public static String gain(Result.Choice choice) {
        if (Double.isNaN(choice.gainSeconds())) {
            return "its gain was not measured, for lack of budget";
        } else if (Double.isInfinite(choice.gainSeconds())) {
            return "the run fails without it";
        }
        return "gains " + (choice.atLeast() ? "at least " : "") + time(choice.gainSeconds());
    }

    public static String brief(String value) {
        return value.length() > LONGEST_VALUE ? value.substring(0, LONGEST_VALUE) + "..." : value;
    }

    private static String rounded(double number) {
        return new BigDecimal(number).round(new MathContext(4)).toPlainString();
    }
}
