package io.jmpi.collectives.timetable;

import io.jmpi.collectives.timetable.Timetable.Move;
import io.jmpi.collectives.timetable.Timetable.Pattern;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Checks that a timetable brings each sender's message to each receiver once, so that following it cannot hang. */
final class Deliveries {
    private final Timetable timetable;
    private final Set<Integer> senders;
    private final Set<Integer> receivers;
    private final long cpus;

    /** The step in which a message arrives, by {@link #key}. */
    private final Map<Long, Integer> arrivals = new HashMap<>();

    private Deliveries(Timetable timetable) {
        this.timetable = timetable;
        senders = new HashSet<>(timetable.senders());
        receivers = new HashSet<>(timetable.receivers());
        cpus = timetable.leastCpus();
    }

    /** {@code lines} has the line of each move, in order. */
    static void check(Timetable timetable, List<Integer> lines) throws IOException {
        if (timetable.cpus() > 0 && timetable.leastCpus() > timetable.cpus()) {
            throw new IOException(timetable.file() + ": CPU " + (timetable.leastCpus() - 1)
                    + " is out of range, since \"cpus\" is " + timetable.cpus());
        }
        Deliveries deliveries = new Deliveries(timetable);
        int moves = 0;
        for (int step = 0; step < timetable.steps().size(); step++) {
            for (Move move : timetable.steps().get(step)) {
                String fault = deliveries.deliver(move, step);
                if (fault != null) {
                    throw new IOException(
                            timetable.file() + ", line " + lines.get(moves) + ": in step " + (step + 1) + ", " + fault);
                }
                moves++;
            }
        }
        deliveries.checkComplete();
    }

    /** Notes the arrival, or says what is wrong with the move. */
    private @Nullable String deliver(Move move, int step) {
        if (!senders.contains(move.origin())) {
            return "CPU " + move.origin() + " is not a sender";
        }
        if (!receivers.contains(move.to())) {
            return "CPU " + move.to() + " is not a receiver";
        }
        if (move.to() == move.origin()) {
            return "CPU " + move.to() + " is sent its own message";
        }
        if (move.from() != move.origin()) {
            if (timetable.pattern() == Pattern.SCATTER) {
                return "CPU " + move.from() + " forwards the message of CPU " + move.origin()
                        + ", but a scatter sends directly";
            }
            if (move.from() >= cpus || arrivals.getOrDefault(key(move.origin(), move.from()), step) >= step) {
                return "CPU " + move.from() + " forwards the message of CPU " + move.origin() + " before it has it";
            }
        }
        if (arrivals.put(key(move.origin(), move.to()), step) != null) {
            return "CPU " + move.to() + " gets the message of CPU " + move.origin() + " a second time";
        }
        return null;
    }

    private void checkComplete() throws IOException {
        for (int sender : timetable.senders()) {
            for (int receiver : timetable.receivers()) {
                if (sender != receiver && !arrivals.containsKey(key(sender, receiver))) {
                    throw new IOException(
                            timetable.file() + ": the message of CPU " + sender + " never reaches CPU " + receiver);
                }
            }
        }
    }

    private long key(int origin, int holder) {
        return origin * cpus + holder;
    }
}
