package io.jmpi.collectives;

import static io.jmpi.collectives.Region.require;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/**
 * Runs one rank's schedule on symbols. No send is buffered, so a run that ends shows freedom from deadlock. Matching is
 * fixed by the schedules and memory is held until it is awaited, so the result is that of every interleaving.
 *
 * <p>What a rank knows of the others' progress is kept in a vector clock, under the opposite assumption: only a message
 * received, or a synchronous send, tells it anything.
 */
final class SimulatedRank {
    private static final class Transfer {
        final int rank;
        final int index;
        final Step step;
        final Region data;
        final int[] clock;

        /** The other operand of a receive that reduces. */
        Region own;

        Transfer match;

        Transfer(int rank, int index, Step step, Region data, int[] clock) {
            this.rank = rank;
            this.index = index;
            this.step = step;
            this.data = data;
            this.clock = clock;
        }
    }

    final SimulatedSheet sheet;

    private final int rank;
    private final List<Step> steps;
    private final Region input;
    private final Region output;
    private final Region scratch;
    private final Transfer[] unawaited;

    /** By peer: the sends or the receives that have no match yet. */
    private final Map<Integer, Queue<Transfer>> sends = new HashMap<>();

    private final Map<Integer, Queue<Transfer>> receives = new HashMap<>();

    /** How many steps each other rank is known to have started. Never changed in place; empty if not needed. */
    private int[] clock;

    private int next;
    private int awaitedBelow;

    SimulatedRank(Call call, Schedule schedule, Region input, Region output, int clockLength) {
        rank = call.rank();
        sheet = new SimulatedSheet(this, call);
        this.input = input;
        this.output = output;
        steps = schedule.steps();
        scratch = new Region(schedule.scratchCount()).allowWrites();
        unawaited = new Transfer[steps.size()];
        clock = new int[clockLength];
    }

    static void runAll(List<SimulatedRank> ranks) {
        for (boolean moved = true; moved; ) {
            moved = false;
            for (SimulatedRank rank : ranks) {
                moved |= rank.advance(ranks);
            }
        }
        for (SimulatedRank rank : ranks) {
            if (rank.next <= rank.steps.size()) {
                throw new AssertionError("deadlock: " + rank.position());
            }
        }
    }

    boolean hasHeardFrom(int other) {
        return other == rank || clock[other] > 0;
    }

    private boolean advance(List<SimulatedRank> ranks) {
        long start = next + sheet.moves;
        try {
            while (next <= steps.size() && step(ranks)) {
                next++;
            }
        } catch (AssertionError fault) {
            throw new AssertionError(position() + ": " + fault.getMessage(), fault);
        }
        return next + sheet.moves > start;
    }

    private String position() {
        return "rank " + rank + " at step " + next + ", " + current();
    }

    private Step current() {
        return next < steps.size() ? steps.get(next) : new Step.AwaitAll();
    }

    private boolean step(List<SimulatedRank> ranks) {
        switch (current()) {
            case Step.Send send -> start(transfer(read(send.from())), ranks.get(send.peer()));
            case Step.Receive receive -> start(transfer(write(receive.into())), ranks.get(receive.peer()));
            case Step.ReceiveReduce receive -> {
                Transfer transfer = transfer(write(receive.into()));
                transfer.own = read(receive.own());
                if (!transfer.own.coincides(transfer.data)) {
                    transfer.own.hold(false);
                }
                start(transfer, ranks.get(receive.peer()));
            }
            case Step.Copy(Slice from, Slice into) -> {
                if (!region(from).coincides(region(into))) {
                    write(into).copy(read(from));
                }
            }
            case Step.StridedCopy(Slice from, Slice into, int times, long fromStride, long intoStride) -> {
                for (int i = 0; i < times; i++) {
                    write(new Slice(into.area(), into.offset() + i * intoStride, into.count()))
                            .copy(read(new Slice(from.area(), from.offset() + i * fromStride, from.count())));
                }
            }
            case Step.Reduce(Slice left, Slice right, Slice into) -> {
                region(into).coincides(region(left));
                region(into).coincides(region(right));
                write(into).combine(read(left), read(right));
            }
            case Step.Shared shared -> {
                return sheet.run(shared.rounds(), ranks);
            }
            case Step.Await(int index) -> {
                require(index >= 0 && index < next && isTransfer(steps.get(index)), "awaits what is no transfer");
                return await(index);
            }
            case Step.AwaitAll() -> {
                while (awaitedBelow < next && await(awaitedBelow)) {
                    awaitedBelow++;
                }
                return awaitedBelow == next;
            }
        }
        return true;
    }

    private static boolean isTransfer(Step step) {
        return step instanceof Step.Send || step instanceof Step.Receive || step instanceof Step.ReceiveReduce;
    }

    private Transfer transfer(Region data) {
        return new Transfer(rank, next, current(), data, clock);
    }

    private void start(Transfer mine, SimulatedRank peer) {
        require(peer.rank != rank, "a message to oneself");
        boolean sending = mine.step instanceof Step.Send;
        mine.data.hold(!sending);
        unawaited[next] = mine;
        Map<Integer, Queue<Transfer>> waiting = sending ? peer.receives : peer.sends;
        Queue<Transfer> candidates = waiting.get(rank);
        if (candidates == null) {
            (sending ? sends : receives)
                    .computeIfAbsent(peer.rank, _ -> new ArrayDeque<>(1))
                    .add(mine);
            return;
        }
        Transfer theirs = candidates.remove();
        if (candidates.isEmpty()) {
            waiting.remove(rank);
        }
        deliver(sending ? mine : theirs, sending ? theirs : mine);
    }

    private static void deliver(Transfer send, Transfer receive) {
        require(send.data.count == receive.data.count, "a message and its receive differ in length");
        require(
                !uses(send.step, Step.SendProtocol.READY) || send.clock[receive.rank] > receive.index,
                "a ready send can start before its receive");
        if (receive.step instanceof Step.ReceiveReduce step) {
            boolean left = step.messageIsLeft();
            receive.data.combine(left ? send.data : receive.own, left ? receive.own : send.data);
        } else {
            receive.data.copy(send.data);
        }
        send.match = receive;
        receive.match = send;
    }

    static boolean uses(Step step, Step.SendProtocol protocol) {
        return step instanceof Step.Send send && send.protocol() == protocol;
    }

    private boolean await(int index) {
        Transfer transfer = unawaited[index];
        if (transfer == null || transfer.match == null) {
            return transfer == null;
        }
        unawaited[index] = null;
        transfer.data.release();
        if (transfer.own != null && !transfer.own.coincides(transfer.data)) {
            transfer.own.release();
        }
        boolean informs = !(transfer.step instanceof Step.Send) || uses(transfer.step, Step.SendProtocol.SYNCHRONOUS);
        if (informs && clock.length > 0) {
            learn(transfer.match);
        }
        return true;
    }

    private void learn(Transfer theirs) {
        int[] merged = theirs.clock.clone();
        merged[theirs.rank] = theirs.index + 1;
        learn(merged);
    }

    int[] clockAfterThisStep() {
        int[] told = clock.clone();
        if (told.length > 0) {
            told[rank] = next + 1;
        }
        return told;
    }

    void learn(int[] theirs) {
        int[] merged = theirs.clone();
        for (int i = 0; i < merged.length; i++) {
            merged[i] = Math.max(merged[i], clock[i]);
        }
        clock = merged;
    }

    private Region read(Slice slice) {
        return region(slice).checkRead();
    }

    private Region write(Slice slice) {
        require(slice.count() == 0 || slice.area() != Slice.Area.INPUT, "writes the input");
        return region(slice).checkWrite();
    }

    Region region(Slice slice) {
        Region area = switch (slice.area()) {
            case INPUT -> input;
            case OUTPUT -> output;
            case SCRATCH -> scratch;
        };
        return area.part(slice.offset(), slice.count());
    }
}
