package io.jmpi.cli;

import io.jmpi.text.TextFiles;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits a configfile into the words of its programs, one on each line. Quotes, backslashes and comments are those of a
 * shell, but nothing is expanded.
 */
final class ConfigFile {
    /** @param where the file and the line, for messages */
    record Line(String where, List<String> words) {}

    private final String name;
    private final List<Line> programs = new ArrayList<>();
    private List<String> words = new ArrayList<>();
    private @Nullable StringBuilder word;
    private boolean quoted;
    private int firstLine;

    private ConfigFile(String name) {
        this.name = name;
    }

    static List<Line> read(String name) throws Refusal {
        ConfigFile file = new ConfigFile(name);
        List<String> lines = ArgumentFiles.lines(name);
        for (int i = 0; i < lines.size(); i++) {
            file.readLine(lines.get(i), i + 1);
        }
        file.endProgram();
        if (file.programs.isEmpty()) {
            throw Refusal.usage(name + " names no program");
        }
        for (Line program : file.programs) {
            if (TextFiles.hasStray(String.join(" ", program.words()))) {
                throw Refusal.usage(program.where() + TextFiles.NOT_UTF_8);
            }
        }
        return file.programs;
    }

    /** Splits a command that an option has as its value. */
    static List<String> words(String option, String command) throws Refusal {
        ConfigFile text = new ConfigFile(option);
        text.readLine(command, 1);
        text.endProgram();
        return text.programs.size() == 1 ? text.programs.getFirst().words() : List.of();
    }

    private void readLine(String line, int number) throws Refusal {
        int end = line.length();
        while (end > 0 && isSpace(line.charAt(end - 1))) {
            end--;
        }
        // A line that is commented out does not end a continued one.
        if (word == null && line.stripLeading().startsWith("#")) {
            return;
        }
        char quote = 0;
        for (int i = 0; i < end; i++) {
            char c = line.charAt(i);
            if (words.isEmpty() && word == null) {
                firstLine = number;
            }
            if (Character.isISOControl(c) && !isSpace(c) && quote == 0) {
                throw Refusal.usage(name + ", line " + number + ": a control character, such as a terminal's colour"
                        + " code, stands outside quotes");
            } else if (c == '\\' && quote == 0) {
                if (++i == end) {
                    return;
                }
                literal().append(line.charAt(i));
            } else if (c == '\\' && quote == '"' && i + 1 < end && "\"\\$".indexOf(line.charAt(i + 1)) >= 0) {
                literal().append(line.charAt(++i));
            } else if (quote != 0 && c == quote) {
                quote = 0;
            } else if (quote != 0) {
                literal().append(c);
            } else if (c == '"' || c == '\'') {
                quote = c;
                literal();
            } else if (c == '#' && word == null) {
                break;
            } else if (isSpace(c)) {
                endWord();
            } else if (word == null && "\u201c\u201d\u2018\u2019".indexOf(c) >= 0) {
                throw Refusal.usage(name + ", line " + number + ": " + c + " is a typographic quote. Write \" or '.");
            } else {
                word().append(c);
            }
        }
        if (quote != 0) {
            throw Refusal.usage(name + ", line " + number + ": a " + quote + " is not closed");
        }
        endProgram();
    }

    private static boolean isSpace(char c) {
        return Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF' || c == '\u200B';
    }

    private StringBuilder word() {
        if (word == null) {
            word = new StringBuilder();
        }
        return word;
    }

    private StringBuilder literal() {
        quoted = true;
        return word();
    }

    private void endWord() {
        String text = word == null ? null : word.toString();
        boolean separator = !quoted && ":".equals(text);
        word = null;
        quoted = false;
        if (separator) {
            endProgram();
        } else if (text != null) {
            words.add(text);
        }
    }

    private void endProgram() {
        endWord();
        if (!words.isEmpty()) {
            programs.add(new Line(name + ", line " + firstLine + ": ", words));
            words = new ArrayList<>();
        }
    }
}
