package io.jmpi.collectives.shared;

import io.jmpi.collectives.Tuning;
import io.jmpi.core.schedule.BoardShape;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import java.util.Objects;

/** The algorithm that every operation has for ranks of one host: they post on their board, and send no message. */
public final class SharedAlgorithm {
    public static final String NAME = "shared";

    /** With posts this long, the waits between rounds cost little beside the copies. */
    private static final int AMPLE_POST_BYTES = 32 << 10;

    private static final int FEW_PIECES = 4;

    private SharedAlgorithm() {}
    /** Whether the ranks of this host have a board, with room in any post for an element, and have anything to tell each other there. */
    public static boolean servesHost(Call call) {
        BoardShape board = call.board();
        return board != null
                && call.elementBytes() <= BoardShape.LEAST_POST_BYTES
                && (board.caches().length > 1 || call.size() == 1);
    }

    /** Whether all ranks are on it, and a post has room for an element for each that needs its own. */
    public static boolean serves(Call call) {
        return call.hosts().count() == 1 && servesHost(call) && leastPostBytes(call) <= postBytes(call);
    }

    /**
     * For a call that it serves, with blocks of so many bytes: whether it is likely to beat messages. The length of a board's posts
     * depends on timing, so it does not count for a reduction, whose rounding must be the same in every run.
     */
    public static boolean pays(Call call, long bytes) {
        return switch (call.collective()) {
            case REDUCE, ALLREDUCE, REDUCE_SCATTER, SCAN, EXSCAN -> leastPostBytes(call) <= BoardShape.LEAST_POST_BYTES;
            default ->
                postBytes(call) >= AMPLE_POST_BYTES
                        || (!FlatRounds.countsVary(call) && bytes * parts(call) <= (long) FEW_PIECES * postBytes(call));
        };
    }

    private static int postBytes(Call call) {
        return Objects.requireNonNull(call.board()).postBytes();
    }

    private static long leastPostBytes(Call call) {
        long data = (long) parts(call) * Math.max(call.elementBytes(), Long.BYTES);
        return FlatRounds.countsVary(call) ? 2 * data + RoundsBuilder.LINE : data;
    }

    private static int parts(Call call) {
        return switch (call.collective()) {
            case SCATTER, SCATTERV, ALLTOALL, ALLTOALLV, REDUCE_SCATTER -> call.size();
            default -> 1;
        };
    }

    public static Schedule plan(Call call, Tuning tuning) {
        Schedule.Builder schedule = new Schedule.Builder();
        Slice input = Slice.input(0, call.count());
        Slice output = Slice.output(0, call.count());
        switch (call.collective()) {
            case BARRIER, ALLREDUCE -> new TieredRounds(schedule, call, tuning).allreduce(input, output);
            case REDUCE -> new TieredRounds(schedule, call, tuning).reduce(input, output);
            case BCAST -> new TieredRounds(schedule, call, tuning).broadcast(output);
            case GATHER, GATHERV -> new FlatRounds(schedule, call, tuning).gather();
            case SCATTER, SCATTERV -> new FlatRounds(schedule, call, tuning).scatter();
            case ALLGATHER, ALLGATHERV -> new FlatRounds(schedule, call, tuning).allgather();
            case ALLTOALL, ALLTOALLV -> new FlatRounds(schedule, call, tuning).alltoall();
            case REDUCE_SCATTER -> new FlatRounds(schedule, call, tuning).reduceScatter();
            case SCAN -> new FlatRounds(schedule, call, tuning).scan(true);
            case EXSCAN -> new FlatRounds(schedule, call, tuning).scan(false);
        }
        return schedule.build(NAME);
    }
}
