package io.jmpi.core.settings;

import java.util.List;
import java.util.Locale;

/**
 * The one declaration of a setting. The subclasses stand in for lambdas, which would slow every rank's start-up.
 *
 * @param <T> the type of its parsed value
 */
public abstract class Setting<T> {
    private final String name;
    private final String defaultText;
    private final String help;

    protected Setting(String name, String defaultText, String help) {
        this.name = name;
        this.defaultText = defaultText;
        this.help = help;
    }

    /** The system property, such as {@code jmpi.fabric.provider}. */
    public final String name() {
        return name;
    }

    /** The environment variable, such as {@code JMPI_FABRIC_PROVIDER}. */
    public final String variable() {
        return name.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
    }

    public final String defaultText() {
        return defaultText;
    }

    public final String help() {
        return help;
    }

    /** The values that it takes, in words. */
    public abstract String expected();

    /** The same, for the user who wrote this. */
    protected String expectedInsteadOf(String text) {
        return expected();
    }

    /** Parses stripped text, or throws {@link IllegalArgumentException}. */
    protected abstract T parse(String text);

    /** The values to suggest for a mistyped one. */
    protected List<String> choices() {
        return List.of();
    }

    /** Whether it takes a list of values with ranges, which a {@link Profile} may spread over several lines. */
    public boolean takesRules() {
        return false;
    }

    public static Setting<String> text(String name, String defaultText, String expected, String help) {
        return new Setting<>(name, defaultText, help) {
            @Override
            public String expected() {
                return expected;
            }

            @Override
            protected String parse(String text) {
                return text;
            }
        };
    }

    /** One of some lower-case words, the first being the default. Letter case is ignored. */
    public static Setting<String> choice(String name, List<String> choices, String help) {
        return new Setting<>(name, choices.getFirst(), help) {
            @Override
            public String expected() {
                return String.join(", ", choices);
            }

            @Override
            protected List<String> choices() {
                return choices;
            }

            @Override
            protected String parse(String text) {
                String word = text.toLowerCase(Locale.ROOT);
                if (!choices.contains(word)) {
                    throw new IllegalArgumentException();
                }
                return word;
            }
        };
    }

    /** A whole number, which may end in k, m or g (also KiB, KB and so on) for powers of 1,024. */
    public static Setting<Long> number(String name, String defaultText, long least, long most, String help) {
        return new Setting<>(name, defaultText, help) {
            @Override
            public String expected() {
                return "a number from " + withSuffix(least) + " to " + withSuffix(most);
            }

            @Override
            protected Long parse(String text) {
                String lower = text.toLowerCase(Locale.ROOT);
                int digits = 0;
                while (digits < lower.length() && Character.isDigit(lower.charAt(digits))) {
                    digits++;
                }
                int shift = switch (lower.substring(digits).strip()) {
                    case "", "b" -> 0;
                    case "k", "kb", "kib" -> 10;
                    case "m", "mb", "mib" -> 20;
                    case "g", "gb", "gib" -> 30;
                    default -> throw new IllegalArgumentException();
                };
                long number = Long.parseLong(lower, 0, digits, 10);
                if (number > most >> shift || number << shift < least) {
                    throw new IllegalArgumentException();
                }
                return number << shift;
            }
        };
    }

    private static String withSuffix(long number) {
        int power = number == 0 ? 0 : Math.min(3, Long.numberOfTrailingZeros(number) / 10);
        return (number >> (10 * power)) + List.of("", "k", "m", "g").get(power);
    }
}
