package io.jmpi.core.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;

/** Any text within a line of PMI: hex digits of words that each end in NUL. */
public final class Words {
    /** The most hex digits of one call to the launcher. */
    public static final int MOST_DIGITS = 2 << 20;

    private Words() {}

    /** Throws {@link IllegalArgumentException} for a word that holds a NUL. */
    public static String encode(List<String> words) {
        StringBuilder text = new StringBuilder();
        for (String word : words) {
            if (word.indexOf('\0') >= 0) {
                throw new IllegalArgumentException("a text holds a NUL character");
            }
            text.append(word).append('\0');
        }
        return HexFormat.of().formatHex(text.toString().getBytes(UTF_8));
    }

    /** Throws {@link IllegalArgumentException} for anything but hex digits. */
    public static List<String> decode(String digits) {
        List<String> words = List.of(new String(HexFormat.of().parseHex(digits), UTF_8).split("\0", -1));
        return words.subList(0, words.size() - 1);
    }
}
