package io.jmpi.collectives.timetable;

import io.jmpi.collectives.timetable.Timetable.Move;
import io.jmpi.collectives.timetable.Timetable.Pattern;
import java.util.List;

/** Hashes what ranks must agree on, and so leaves out a file's name, layout and paths. */
final class Fingerprint {
    private Fingerprint() {}

    static long of(List<Integer> senders, List<Integer> receivers) {
        long hash = mix(1, senders.size());
        for (int sender : senders) {
            hash = mix(hash, sender);
        }
        for (int receiver : receivers) {
            hash = mix(hash, receiver);
        }
        return hash;
    }

    static long of(Timetable timetable) {
        Pattern pattern = timetable.pattern();
        long hash = mix(
                of(timetable.senders(), timetable.receivers()),
                pattern == null ? 0 : pattern.name().hashCode());
        for (List<Move> step : timetable.steps()) {
            hash = mix(hash, step.size());
            for (Move move : step) {
                hash = mix(mix(mix(hash, move.origin()), move.from()), move.to());
            }
        }
        return hash;
    }

    private static long mix(long hash, int value) {
        return (Long.rotateLeft(hash, 23) + value + 1) * 0x9E37_79B9_7F4A_7C15L;
    }
}
