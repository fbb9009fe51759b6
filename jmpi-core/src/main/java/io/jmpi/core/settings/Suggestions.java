package io.jmpi.core.settings;

import java.util.Collection;
import java.util.Locale;

/** Finds what a mistyped word was meant to be. */
public final class Suggestions {
    private Suggestions() {}

    /** A sentence that starts with a space and names the nearest known word, or nothing if none is near. */
    public static String didYouMean(String typed, Collection<String> known) {
        int limit = typed.length() < 5 ? 2 : 3;
        String nearest = null;
        for (String candidate : known) {
            int distance = editDistance(typed.toLowerCase(Locale.ROOT), candidate.toLowerCase(Locale.ROOT));
            if (distance <= limit) {
                limit = distance - 1;
                nearest = candidate;
            }
        }
        return nearest == null ? "" : " Did you mean " + nearest + "?";
    }

    private static int editDistance(String a, String b) {
        int[] row = new int[b.length() + 1];
        for (int j = 0; j < row.length; j++) {
            row[j] = j;
        }
        for (int i = 1; i <= a.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j < row.length; j++) {
                int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[b.length()];
    }
}
