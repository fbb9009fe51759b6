package io.jmpi.core.file;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.util.Locale;
import java.util.Map;

/** How collective calls merge their pieces. The keys are those that MPI reserves. */
record Hints(boolean merging, int aggregators, int bufferBytes) {
    private static final String MERGING = "collective_buffering";
    private static final String AGGREGATORS = "cb_nodes";
    private static final String BUFFER_BYTES = "cb_buffer_size";
    private static final int DEFAULT_BUFFER_BYTES = 4 << 20;
    private static final int MOST_BUFFER_BYTES = 256 << 20;

    static Hints defaults(int hosts) {
        return new Hints(true, hosts, DEFAULT_BUFFER_BYTES);
    }

    /** Collective: these hints, changed by the keys that the map has. */
    Hints with(Map<String, String> info, Team team, String operation) {
        Hints[] changed = {this};
        team.attempt(() -> changed[0] = new Hints(
                flag(info, MERGING, merging),
                number(info, AGGREGATORS, aggregators, team.comm.size()),
                number(info, BUFFER_BYTES, bufferBytes, MOST_BUFFER_BYTES)));
        Hints hints = changed[0];
        team.agree(operation, "the hints", hints.merging ? 1 : 0, hints.aggregators, hints.bufferBytes);
        return hints;
    }

    Map<String, String> toInfo() {
        return Map.of(
                MERGING, String.valueOf(merging),
                AGGREGATORS, String.valueOf(aggregators),
                BUFFER_BYTES, String.valueOf(bufferBytes));
    }

    private static boolean flag(Map<String, String> info, String key, boolean absent) {
        String text = info.getOrDefault(key, String.valueOf(absent));
        return switch (text.strip().toLowerCase(Locale.ROOT)) {
            case "true" -> true;
            case "false" -> false;
            default -> throw invalid(key, text, "true or false");
        };
    }

    private static int number(Map<String, String> info, String key, int absent, int most) {
        String text = info.getOrDefault(key, String.valueOf(absent));
        long value;
        try {
            value = Long.parseLong(text.strip());
        } catch (NumberFormatException e) {
            value = 0;
        }
        if (value < 1) {
            throw invalid(key, text, "a positive whole number");
        }
        return (int) Math.min(value, most);
    }

    private static MpiException invalid(String key, String text, String wanted) {
        return new MpiException(ErrorClass.ARG, "hint " + key + " is \"" + text + "\", but must be " + wanted);
    }
}
