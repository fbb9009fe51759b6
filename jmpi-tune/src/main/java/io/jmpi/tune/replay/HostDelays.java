package io.jmpi.tune.replay;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the time that one rank lost inside its calls to the JIT, the collector and other processes. A network takes about as long
 * each time for the same transfer. So what a call took beyond the median of its kind is put down to the host, and a replay
 * keeps it. The median is the part that the simulation replaces.
 */
final class HostDelays {

    private final List<Delay> delays = new ArrayList<>();
    private long endOfLastWait;

    /** An operation with a peer, or on a communicator. */
    record Kind(String name, int place) {}

    private record Alike(Kind kind, List<Long> bytes) {}

    /** Of one call. Known once {@link #settle} has run. */
    static final class Delay implements DraftLine {
        private final Kind kind;
        private final List<Meeting> meetings;
        /** The end of the wait before. Until then the links may have been busy with that one's data. */
        private final long notBefore;

        private final long start;
        private final long end;
        private long nanos;

        private Delay(Kind kind, List<Meeting> meetings, long notBefore, long start, long end) {
            this.kind = kind;
            this.meetings = meetings;
            this.notBefore = notBefore;
            this.start = start;
            this.end = end;
        }

        double seconds() {
            return nanos * 1e-9;
        }

        /** From when nobody was missing. Negative if the call has ended without them. */
        private long transit() {
            long from = notBefore;
            for (Meeting meeting : meetings) {
                from = Math.max(from, meeting.lastEntry);
            }
            return end - from;
        }
    }

    /** Calls come in the order of their ends. One that waits for nobody has no meetings. */
    Delay add(Kind kind, List<Meeting> meetings, long start, long end) {
        delays.add(new Delay(kind, meetings, meetings.isEmpty() ? start : endOfLastWait, start, end));
        endOfLastWait = meetings.isEmpty() ? endOfLastWait : end;
        return delays.getLast();
    }

    /** Once all ranks have entered their meetings. */
    void settle() {
        Map<Alike, List<Delay>> groups = new HashMap<>();
        for (Delay delay : delays) {
            if (delay.transit() >= 0) {
                Alike alike = new Alike(
                        delay.kind,
                        delay.meetings.stream().map(meeting -> meeting.bytes).toList());
                groups.computeIfAbsent(alike, _ -> new ArrayList<>()).add(delay);
            }
        }
        groups.values().forEach(HostDelays::settle);
    }

    private static void settle(Collection<Delay> alike) {
        long[] transits = alike.stream().mapToLong(Delay::transit).toArray();
        Arrays.sort(transits);
        long usual = transits[(transits.length - 1) / 2];
        // Data moves on during a stall, so that later calls are faster than usual. Only what they do not make up is
        // kept.
        double beyond = Arrays.stream(transits)
                .map(transit -> Math.max(0, transit - usual))
                .sum();
        double madeUp = Arrays.stream(transits)
                .map(transit -> Math.max(0, usual - transit))
                .sum();
        double kept = beyond > madeUp ? 1 - madeUp / beyond : 0;
        for (Delay delay : alike) {
            delay.nanos = Math.clamp(Math.round(kept * (double) (delay.transit() - usual)), 0, delay.end - delay.start);
        }
    }
}
