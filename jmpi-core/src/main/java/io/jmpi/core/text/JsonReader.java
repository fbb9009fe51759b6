package io.jmpi.core.text;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Reads strict JSON value by value, for ranks, which load no library. It builds no tree, so a file takes little more
 * memory than its text. Messages of exceptions name the file, the line and the cause.
 */
public final class JsonReader {
    private static final int DEEPEST = 32;
    private static final int END = -1;

    /** An array or an object that has begun and not ended. */
    private static final class Open {
        final Set<String> names = new HashSet<>();
        boolean empty = true;
    }

    private final Path file;
    private final String text;
    private final Deque<Open> open = new ArrayDeque<>();
    private int at;
    private int line = 1;

    public JsonReader(Path file, int largestMib) throws IOException {
        this.file = file;
        text = TextFiles.read(file, largestMib);
    }

    public void beginObject() throws IOException {
        begin('{');
    }

    /** The name of the object's next member, whose value the caller must read; or null, which ends the object. */
    public @Nullable String nextName() throws IOException {
        if (!continues('}')) {
            return null;
        }
        String name = string();
        if (!open.element().names.add(name)) {
            throw error("\"" + name + "\" is given twice");
        }
        expect(':', "':'");
        return name;
    }

    public void beginArray() throws IOException {
        begin('[');
    }

    /** Whether the array has another element, which the caller must read. If not, this ends the array. */
    public boolean hasElement() throws IOException {
        return continues(']');
    }

    public String string() throws IOException {
        expect('"', "text in double quotes");
        StringBuilder value = new StringBuilder();
        while (!takes('"')) {
            if (current() < ' ') {
                throw unexpected("a closing quote");
            }
            value.append(takes('\\') ? escaped() : text.charAt(at++));
        }
        return value.toString();
    }

    /** A whole number from 0 up. */
    public int natural() throws IOException {
        peek();
        int start = at;
        skipNumber("a number");
        try {
            int value = Integer.parseInt(text, start, at, 10);
            if (value >= 0) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw notNatural(start);
        }
        throw notNatural(start);
    }

    public void skipValue() throws IOException {
        switch (peek()) {
            case '{' -> {
                beginObject();
                while (nextName() != null) {
                    skipValue();
                }
            }
            case '[' -> {
                beginArray();
                while (hasElement()) {
                    skipValue();
                }
            }
            case '"' -> string();
            default -> {
                if (!takes("true") && !takes("false") && !takes("null")) {
                    skipNumber("a value");
                }
            }
        }
    }

    /** Checks that nothing follows the value that was read. */
    public void end() throws IOException {
        if (peek() != END) {
            throw unexpected("the end of the file");
        }
    }

    /** The line that the reader has reached, from 1. */
    public int line() {
        return line;
    }

    public IOException error(String cause) {
        return new IOException(file + ", line " + line + ": " + cause);
    }

    private void begin(char bracket) throws IOException {
        expect(bracket, "'" + bracket + "'");
        if (open.size() == DEEPEST) {
            throw error("values are nested more than " + DEEPEST + " deep");
        }
        open.push(new Open());
    }

    private boolean continues(char closing) throws IOException {
        if (peek() == closing) {
            at++;
            open.pop();
            return false;
        }
        if (!open.element().empty && !takes(',')) {
            throw unexpected("',' or '" + closing + "'");
        }
        open.element().empty = false;
        peek();
        return true;
    }

    private char escaped() throws IOException {
        if (takes('u')) {
            int code = 0;
            for (int i = 0; i < 4; i++, at++) {
                int digit = current() < 128 ? Character.digit(current(), 16) : -1;
                if (digit < 0) {
                    throw unexpected("a hexadecimal digit");
                }
                code = code * 16 + digit;
            }
            return (char) code;
        }
        int which = "\"\\/bfnrt".indexOf(current());
        if (which < 0) {
            throw unexpected("an escape such as \\\\ or \\n");
        }
        at++;
        return "\"\\/\b\f\n\r\t".charAt(which);
    }

    private void skipNumber(String expected) throws IOException {
        takes('-');
        if (!takes('0')) {
            skipDigits(expected);
        }
        if (takes('.')) {
            skipDigits("a digit");
        }
        if (takes('e') || takes('E')) {
            if (!takes('+')) {
                takes('-');
            }
            skipDigits("a digit");
        }
    }

    private void skipDigits(String expected) throws IOException {
        int start = at;
        while (current() >= '0' && current() <= '9') {
            at++;
        }
        if (at == start) {
            throw unexpected(expected);
        }
    }

    private void expect(char wanted, String expected) throws IOException {
        peek();
        if (!takes(wanted)) {
            throw unexpected(expected);
        }
    }

    private boolean takes(char wanted) {
        boolean found = current() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private boolean takes(String word) {
        boolean found = text.startsWith(word, at);
        at += found ? word.length() : 0;
        return found;
    }

    /** Skips white space. */
    private int peek() {
        for (int c = current(); c == ' ' || c == '\t' || c == '\n'; c = current()) {
            line += c == '\n' ? 1 : 0;
            at++;
        }
        return current();
    }

    private int current() {
        return at < text.length() ? text.charAt(at) : END;
    }

    private IOException notNatural(int start) {
        return error("expected a whole number from 0 to " + Integer.MAX_VALUE + ", but found "
                + text.substring(start, Math.min(at, start + 30)));
    }

    private IOException unexpected(String expected) {
        int c = current();
        String found = c == END
                ? "the end of the file"
                : c == '\n' ? "the end of the line" : c < ' ' || c > '~' ? "U+%04X".formatted(c) : "'" + (char) c + "'";
        return error("expected " + expected + ", but found " + found);
    }
}
