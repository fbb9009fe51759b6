package io.jmpi.profile;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes what {@link Profile#read} reads. */
public final class ProfileWriter {
    private static final int FORMAT = 1;

    /** A value that is empty, or that would lose a space at an end, a quote or a comment. */
    private static final Pattern NEEDS_QUOTES =
            Pattern.compile("\\A(\\z|[\"'\\p{javaWhitespace}\u00A0])|#|[\\p{javaWhitespace}\u00A0]\\z");

    private ProfileWriter() {}

    /** The whole file, under a heading of these comments, which are given without their #. The entries are checked. */
    public static String text(Map<String, String> entries, List<String> comments) {
        StringBuilder text = new StringBuilder();
        for (String comment : comments) {
            text.append("# ")
                    .append(comment.replace('\r', ' ').replace("\n", "\n# "))
                    .append('\n');
        }
        text.append("format = " + FORMAT + "\n");
        Profile.of(entries).entries().forEach((key, value) -> text.append(key + " = " + quoted(value) + "\n"));
        return text.toString();
    }

    /** The value of {@link Profile#MAPPING}. */
    public static String mapping(int[] hostOfRank) {
        return IntStream.of(hostOfRank).mapToObj(Integer::toString).collect(Collectors.joining(" "));
    }

    private static String quoted(String value) {
        return NEEDS_QUOTES.matcher(value).find() ? '"' + value.replace("\"", "\"\"") + '"' : value;
    }
}
