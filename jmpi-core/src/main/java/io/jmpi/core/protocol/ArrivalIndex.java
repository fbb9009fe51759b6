package io.jmpi.core.protocol;

import io.jmpi.Comm;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds unmatched messages by a pattern with wildcards, or by their sender's id. It allocates for each message, so the
 * {@link Matcher} keeps one only while many wait and a search has been long.
 */
final class ArrivalIndex {
    /** Each set is in the order of arrival. */
    private final Map<Key, LinkedHashSet<Arrival>> byPattern = new HashMap<>();

    private final Map<Key, Arrival> byId = new HashMap<>();

    private record Key(long word, int peer) {
        @Override
        public boolean equals(Object other) {
            return other instanceof Key key && key.word == word && key.peer == peer;
        }

        /** Small tags and ranks would collide in a record's own hash. */
        @Override
        public int hashCode() {
            return (int) (((word + ((long) peer << 20)) * 0x9E37_79B9_7F4A_7C15L) >>> 32);
        }
    }

    void add(Arrival arrival) {
        for (Key key : patternsOf(arrival)) {
            byPattern
                    .computeIfAbsent(key, _ -> LinkedHashSet.newLinkedHashSet(1))
                    .add(arrival);
        }
        if (arrival.announced) {
            byId.put(new Key(arrival.messageId, arrival.peer), arrival);
        }
    }

    void remove(Arrival arrival) {
        for (Key key : patternsOf(arrival)) {
            byPattern.computeIfPresent(
                    key, (_, fitting) -> fitting.remove(arrival) && fitting.isEmpty() ? null : fitting);
        }
        byId.remove(new Key(arrival.messageId, arrival.peer), arrival);
    }

    private static Key[] patternsOf(Arrival arrival) {
        long anyTag = Envelopes.withAnyTag(arrival.envelope);
        return new Key[] {
            new Key(arrival.envelope, Comm.ANY_SOURCE), new Key(anyTag, arrival.peer), new Key(anyTag, Comm.ANY_SOURCE)
        };
    }

    @Nullable
    Arrival oldestFitting(long pattern, int peer) {
        LinkedHashSet<Arrival> fitting = byPattern.get(new Key(pattern, peer));
        return fitting == null ? null : fitting.getFirst();
    }

    @Nullable
    Arrival announced(int peer, long messageId) {
        return byId.get(new Key(messageId, peer));
    }
}
