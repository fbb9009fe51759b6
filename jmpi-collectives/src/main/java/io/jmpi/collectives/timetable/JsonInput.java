package io.jmpi.collectives.timetable;

import com.google.gson.Strictness;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import io.jmpi.text.TextFiles;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Gson's streaming reader, with errors that name the file, the line and the cause. */
final class JsonInput {
    private static final int DEEPEST = 32;

    /** Gson tells its place only in words. */
    private static final Pattern PLACE = Pattern.compile(" at line (\\d+) column (\\d+)");

    private final Path file;
    private final JsonReader json;

    JsonInput(Path file, int largestMib) throws IOException {
        this.file = file;
        json = new JsonReader(new StringReader(TextFiles.read(file, largestMib)));
        json.setStrictness(Strictness.STRICT);
        json.setNestingLimit(DEEPEST);
    }

    void beginObject() throws IOException {
        expect(JsonToken.BEGIN_OBJECT);
        json.beginObject();
    }

    /** The name of the next member, which is added to those of the object; or null, which ends the object. */
    @Nullable
    String nextName(Set<String> earlier) throws IOException {
        if (!json.hasNext()) {
            json.endObject();
            return null;
        }
        String name = json.nextName();
        if (!earlier.add(name)) {
            throw error("\"" + name + "\" is given twice");
        }
        return name;
    }

    void beginArray() throws IOException {
        expect(JsonToken.BEGIN_ARRAY);
        json.beginArray();
    }

    /** Whether the array has another element. If not, this ends the array. */
    boolean hasElement() throws IOException {
        if (json.hasNext()) {
            return true;
        }
        json.endArray();
        return false;
    }

    String string() throws IOException {
        expect(JsonToken.STRING);
        String text = json.nextString();
        if (TextFiles.hasStray(text)) {
            throw error(TextFiles.NOT_UTF_8);
        }
        return text;
    }

    /** A whole number from 0 up. */
    int natural() throws IOException {
        expect(JsonToken.NUMBER);
        int value;
        try {
            value = json.nextInt();
        } catch (NumberFormatException e) {
            throw notNatural(json.nextString());
        }
        if (value < 0) {
            throw notNatural(Integer.toString(value));
        }
        return value;
    }

    void skipValue() throws IOException {
        json.skipValue();
    }

    void end() throws IOException {
        expect(JsonToken.END_DOCUMENT);
    }

    /** The line that the reader has reached, from 1. */
    int line() {
        Matcher place = PLACE.matcher(json.toString());
        return place.find() ? Integer.parseInt(place.group(1)) : 1;
    }

    IOException error(String cause) {
        return new IOException(file + ", line " + line() + ": " + cause);
    }

    /** Rewords Gson's complaint, without its advice to programmers. */
    IOException malformed(IOException complaint) {
        String cause = String.valueOf(complaint.getMessage());
        Matcher place = PLACE.matcher(cause);
        if (place.find()) {
            cause = cause.substring(0, place.start()).replaceFirst("^Use JsonReader.* to accept ", "") + " near column "
                    + place.group(2);
        }
        return error(cause.startsWith("Nesting limit") ? "values are nested more than " + DEEPEST + " deep" : cause);
    }

    private void expect(JsonToken wanted) throws IOException {
        JsonToken found = json.peek();
        if (found != wanted) {
            throw error("expected " + words(wanted) + ", but found " + words(found));
        }
    }

    private static String words(JsonToken token) {
        return switch (token) {
            case BEGIN_OBJECT -> "'{'";
            case BEGIN_ARRAY -> "'['";
            case STRING -> "text in double quotes";
            case NUMBER -> "a number";
            case BOOLEAN -> "true or false";
            case END_DOCUMENT -> "the end of the file";
            default -> token.name().toLowerCase(Locale.ROOT);
        };
    }

    private IOException notNatural(String number) {
        return error("expected a whole number from 0 to " + Integer.MAX_VALUE + ", but found "
                + number.substring(0, Math.min(number.length(), 30)));
    }
}
