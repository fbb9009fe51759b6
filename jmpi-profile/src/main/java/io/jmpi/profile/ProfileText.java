package io.jmpi.profile;

import io.jmpi.text.TextFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The syntax of a {@link Profile}: lines of {@code key = value}, comments, quotes and the format's number. */
final class ProfileText {
    static final String FORMAT = "format";

    private static final int VERSION = 1;
    private static final int LONGEST_KEY = 200;
    private static final int LONGEST_VALUE = 64 << 10;

    /** @param file empty if it comes from none */
    record Line(String file, int number, String key, String value) {
        String where() {
            return file.isEmpty() ? "" : file + ":" + number + ": ";
        }

        IllegalArgumentException mistake(String message) {
            return new IllegalArgumentException(where() + message);
        }

        int wholeNumber(String word, int least, int most) {
            int parsed;
            try {
                parsed = Integer.parseInt(word);
            } catch (NumberFormatException e) {
                parsed = -1;
            }
            if (parsed < least || parsed > most) {
                throw mistake(key + " takes whole numbers from " + least + " to " + most + ", not \"" + word + "\"");
            }
            return parsed;
        }
    }

    private ProfileText() {}

    static List<Line> lines(Map<String, String> entries) {
        List<Line> lines = new ArrayList<>();
        for (Map.Entry<String, String> entry : entries.entrySet()) {
            Line line = new Line("", lines.size() + 1, normal(entry.getKey()), entry.getValue());
            String whole = line.key() + line.value();
            if (whole.contains("\n") || whole.contains("\r") || whole.contains("\0")) {
                throw line.mistake(line.key() + " must fit on one line of text");
            }
            lines.add(checked(line));
        }
        return withoutFormat(lines);
    }

    static List<Line> parse(String file, List<String> texts) {
        List<Line> lines = new ArrayList<>();
        boolean hasFormat = false;
        for (int i = 0; i < texts.size(); i++) {
            String text = trimmed(texts.get(i));
            if (text.isEmpty() || text.startsWith("#")) {
                continue;
            }
            int equals = text.indexOf('=');
            Line raw =
                    new Line(file, i + 1, normal(text.substring(0, Math.max(0, equals))), text.substring(equals + 1));
            if (equals <= 0) {
                throw raw.mistake("expected \"key = value\", or a comment that starts with #");
            }
            Line line = checked(new Line(file, i + 1, raw.key(), value(raw)));
            if (TextFiles.hasStray(line.key() + line.value())) {
                throw line.mistake(TextFiles.NOT_UTF_8);
            }
            if (line.key().equals(FORMAT)) {
                // At once, since the lines after it may be of a syntax that is unknown here.
                checkFormat(line);
                hasFormat = true;
            }
            lines.add(line);
        }
        if (!hasFormat) {
            throw new IllegalArgumentException(file + " is not a profile: it lacks the line \"format = 1\"");
        }
        return withoutFormat(lines);
    }

    private static List<Line> withoutFormat(List<Line> lines) {
        List<Line> rest = new ArrayList<>();
        for (Line line : lines) {
            if (line.key().equals(FORMAT)) {
                checkFormat(line);
            } else {
                rest.add(line);
            }
        }
        return rest;
    }

    private static void checkFormat(Line line) {
        int version = line.wholeNumber(line.value(), 1, 1000);
        if (version > VERSION) {
            throw line.mistake("this profile has format " + version + ", but this jmpi reads only format " + VERSION
                    + ". Use a newer jmpi, or make the profile again.");
        }
    }

    private static Line checked(Line line) {
        if (line.key().length() > LONGEST_KEY || line.value().length() > LONGEST_VALUE) {
            throw line.mistake("a key has at most " + LONGEST_KEY + " characters, and a value " + LONGEST_VALUE);
        }
        return line;
    }

    /** Letter case counts only in the names of the user's parameters. */
    private static String normal(String typed) {
        String key = trimmed(typed);
        String lower = key.toLowerCase(Locale.ROOT);
        int name = key.indexOf('.') + 1;
        return lower.startsWith(Profile.PROPERTY) || lower.startsWith(Profile.VARIABLE)
                ? lower.substring(0, name) + key.substring(name)
                : lower;
    }

    /** A comment starts at a # after a space. Within quotes all is text, and a doubled quote stands for one. */
    private static String value(Line raw) {
        String text = trimmed(raw.value());
        if (text.isEmpty() || !isQuote(text.charAt(0))) {
            String spaced = raw.value().replace('\t', ' ');
            int comment = spaced.indexOf(" #");
            return comment < 0 ? text : trimmed(raw.value().substring(0, comment));
        }
        char quote = text.charAt(0);
        StringBuilder value = new StringBuilder();
        for (int i = 1; i < text.length(); i++) {
            if (text.charAt(i) == quote && (++i == text.length() || text.charAt(i) != quote)) {
                String rest = trimmed(text.substring(i));
                if (!rest.isEmpty() && !rest.startsWith("#")) {
                    throw raw.mistake("only a comment can follow the closing quote");
                }
                return value.toString();
            }
            value.append(text.charAt(i));
        }
        throw raw.mistake("the quote is not closed");
    }

    private static boolean isQuote(char c) {
        return c == '"' || c == '\'';
    }

    /** Text that was pasted from a page often has no-break spaces. */
    private static String trimmed(String text) {
        String spaced = text.replace('\u00A0', ' ');
        int start = spaced.length() - spaced.stripLeading().length();
        return text.substring(start, Math.max(start, spaced.stripTrailing().length()));
    }
}
