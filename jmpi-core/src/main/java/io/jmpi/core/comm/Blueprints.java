package io.jmpi.core.comm;

import io.jmpi.core.operation.BoardProgram;
import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.Schedule;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The schedules that a rank has planned of late, for all its communicators and threads. A new communicator is often laid out like
 * an earlier one, and then need not plan its calls again.
 */
public final class Blueprints {
    private static final int KEPT = 64;

    /** Under this object's monitor. */
    private final @Nullable Blueprint[] kept = new Blueprint[KEPT];

    /** The part of a plan that belongs to no communicator. Immutable. */
    @SuppressWarnings("ArrayRecordComponent") // they are not compared
    record Blueprint(
            Planner planner,
            Call call,
            Schedule schedule,
            @Nullable BoardProgram[] programs) {}

    /** {@code board} is the communicator's, and {@code amount} that of the call's signature. */
    Blueprint of(Planner planner, Call call, long amount, @Nullable BoardRunner board) {
        if (call.inputBlocks() != null || call.outputBlocks() != null) {
            return draw(planner, call, amount, board); // these seldom recur, and would push out the rest
        }
        long hash = ((call.count() * 31 + call.root()) * 31 + call.size()) * 31
                + call.collective().hashCode();
        int place = (int) ((hash * 0x9E37_79B9_7F4A_7C15L) >>> 40) & (KEPT - 1);
        synchronized (this) {
            Blueprint known = kept[place];
            if (known != null && known.planner.equals(planner) && areAlike(known.call, call)) {
                return known;
            }
        }
        Blueprint drawn = draw(planner, call, amount, board);
        synchronized (this) {
            kept[place] = drawn;
        }
        return drawn;
    }

    private static Blueprint draw(Planner planner, Call call, long amount, @Nullable BoardRunner board) {
        Schedule schedule = planner.plan(call);
        return new Blueprint(
                planner,
                call,
                schedule,
                board != null && call.board() != null
                        ? BoardProgram.allOf(schedule, call, amount, board)
                        : Execution.NO_PROGRAMS);
    }

    /** For calls with no blocks. A record's own equals would take milliseconds to link. */
    static boolean areAlike(Call one, Call other) {
        return one.collective() == other.collective()
                && one.rank() == other.rank()
                && one.root() == other.root()
                && one.count() == other.count()
                && one.elementBytes() == other.elementBytes()
                && one.inPlace() == other.inPlace()
                && one.commutative() == other.commutative()
                && one.repeatable() == other.repeatable()
                && one.hosts().equals(other.hosts())
                && Objects.equals(one.board(), other.board());
    }
}
