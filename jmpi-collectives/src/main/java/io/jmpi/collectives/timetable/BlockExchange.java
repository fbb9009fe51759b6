package io.jmpi.collectives.timetable;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.collectives.timetable.Timetable.Pattern;
import io.jmpi.core.schedule.ExchangePlanner;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** A many-to-many scatter or broadcast: by a timetable, or else with every block sent straight, in one round. */
public final class BlockExchange implements ExchangePlanner {
    private static final int NO_BLOCK = -1;

    private final List<Integer> senders;
    private final List<Integer> receivers;
    private final @Nullable Timetable timetable;

    // A rank's place among the senders and the receivers.
    private final int[] senderBlock;
    private final int[] receiverBlock;

    private BlockExchange(List<Integer> senders, List<Integer> receivers, int ranks, @Nullable Timetable timetable) {
        this.senders = senders;
        this.receivers = receivers;
        this.timetable = timetable;
        senderBlock = places(senders, ranks, "sender");
        receiverBlock = places(receivers, ranks, "receiver");
    }

    public static ExchangePlanner direct(int[] senders, int[] receivers, int ranks) {
        return new BlockExchange(
                Arrays.stream(senders).boxed().toList(),
                Arrays.stream(receivers).boxed().toList(),
                ranks,
                null);
    }

    public static ExchangePlanner following(Path file, int ranks) {
        Timetable timetable = Following.read(file, "");
        if (!timetable.fits(ranks)) {
            throw new MpiException(
                    ErrorClass.ARG,
                    file + " is for " + timetable.leastCpus() + " ranks, but the communicator has " + ranks);
        }
        return new BlockExchange(timetable.senders(), timetable.receivers(), ranks, timetable);
    }

    private static int[] places(List<Integer> members, int ranks, String role) {
        if (members.isEmpty()) {
            throw new MpiException(ErrorClass.ARG, "there is no " + role);
        }
        int[] places = new int[ranks];
        Arrays.fill(places, NO_BLOCK);
        for (int i = 0; i < members.size(); i++) {
            int rank = members.get(i);
            if (rank < 0 || rank >= ranks) {
                throw new MpiException(
                        ErrorClass.ARG, role + " " + rank + " is not among the ranks 0 to " + (ranks - 1));
            }
            if (places[rank] != NO_BLOCK) {
                throw new MpiException(ErrorClass.ARG, role + " " + rank + " is listed twice");
            }
            places[rank] = i;
        }
        return places;
    }

    @Override
    public List<Integer> senders() {
        return senders;
    }

    @Override
    public List<Integer> receivers() {
        return receivers;
    }

    @Override
    public long fingerprint() {
        return timetable == null ? Fingerprint.of(senders, receivers) : Fingerprint.of(timetable);
    }

    @Override
    public Schedule scatter(int rank, long count) {
        if (timetable != null && timetable.pattern() == Pattern.BROADCAST) {
            throw new MpiException(
                    ErrorClass.ARG,
                    timetable.file() + " is the schedule of a broadcast, so a scatter cannot follow it");
        }
        return plan(rank, count, receiver -> Slice.input(receiverBlock[receiver] * count, count));
    }

    @Override
    public Schedule bcast(int rank, long count) {
        return plan(rank, count, _ -> Slice.input(0, count));
    }

    private Schedule plan(int rank, long count, IntFunction<Slice> outgoing) {
        IntFunction<Slice> incoming = sender -> Slice.output(senderBlock[sender] * count, count);
        Schedule.Builder schedule = new Schedule.Builder();
        if (passes(rank, rank)) {
            schedule.copy(outgoing.apply(rank), incoming.apply(rank));
        }
        if (timetable != null) {
            return Following.follow(timetable, rank, schedule, outgoing, incoming);
        }
        // Each rank starts with its neighbour, so that the senders do not all begin with one receiver.
        int ranks = senderBlock.length;
        for (int distance = 1; distance < ranks; distance++) {
            int source = Math.floorMod(rank - distance, ranks);
            if (passes(source, rank)) {
                schedule.receive(source, incoming.apply(source));
            }
        }
        for (int distance = 1; distance < ranks; distance++) {
            int target = (rank + distance) % ranks;
            if (passes(rank, target)) {
                schedule.send(target, outgoing.apply(target));
            }
        }
        return schedule.build("direct");
    }

    private boolean passes(int from, int to) {
        return senderBlock[from] != NO_BLOCK && receiverBlock[to] != NO_BLOCK;
    }
}
