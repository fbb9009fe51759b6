package io.jmpi.core.comm;

import io.jmpi.Op;
import io.jmpi.core.operation.BoardProgram;
import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.operation.CallSignature;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Algorithm;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.spi.BufView;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A communicator's recent schedules, so that a repeated call plans nothing, and allocates nothing unless it has hundreds of steps. */
final class PlanCache {
    private static final int SETS = 32;
    private static final int WAYS = 4;

    final Planner planner;
    private final Membership membership;
    private final Context context;
    private final Hosts hosts;
    private final Blueprints blueprints;
    private final @Nullable BoardRunner board;

    /** In each set, the newest first. */
    private final @Nullable Plan[] plans = new Plan[WAYS * SETS];

    /**
     * All that can be worked out once for a call.
     *
     * @param execution for blocking calls, of which a communicator runs one at a time
     * @param programs see {@link BoardProgram#allOf}
     * @param word the call word of its {@link CallSignature}, with no mode, operator or type
     * @param amount that signature's amount
     * @param writes whether the call changes its output buffer on this rank
     */
    @SuppressWarnings("ArrayRecordComponent") // plans are not compared
    record Plan(
            Call call,
            Schedule schedule,
            Execution execution,
            @Nullable BoardProgram[] programs,
            boolean writes,
            long word,
            long amount) {
        /** Whether all its work is one program on the board. */
        boolean isOneProgram() {
            return programs.length == 1 && schedule.steps().size() == 1;
        }

        BoardProgram onlyProgram() {
            return Objects.requireNonNull(programs[0]);
        }

        /** Whether the input is data of this rank's. A broadcast has one buffer, which is input only at the root. */
        boolean contributes(BufView<?> in) {
            return in.bytes() > 0 && !(call.collective() == Collective.BCAST && call.inPlace() && writes);
        }

        /** The whole call word. */
        long wordOf(Mode mode, @Nullable Op<?> op, int type) {
            return CallSignature.withType(
                    word | mode.signature | (op == null ? 0 : CallSignature.operator(op)), type, amount);
        }
    }

    PlanCache(Membership membership, Planner planner, Blueprints blueprints) {
        this.membership = membership;
        this.blueprints = blueprints;
        context = membership.context();
        hosts = membership.hosts();
        this.planner = planner;
        board = membership.board();
    }

    PlanCache preferring(Collective collective, Algorithm algorithm) {
        return new PlanCache(membership, planner.preferring(collective, algorithm), blueprints);
    }

    /** {@code reduction} is null if the call only moves data. */
    Plan get(
            Collective collective,
            int root,
            long count,
            boolean inPlace,
            @Nullable Reduction reduction,
            @Nullable Extents inputBlocks,
            @Nullable Extents outputBlocks) {
        int elementBytes = reduction == null ? 1 : reduction.elementBytes();
        boolean commutative = reduction == null || reduction.commutative();
        boolean repeatable = reduction == null || reduction.repeatable();
        long blocks = 31L * Objects.hashCode(inputBlocks) + Objects.hashCode(outputBlocks);
        long hash = (((count + blocks) * 31 + root) * 31 + collective.hashCode()) * 0x9E37_79B9_7F4A_7C15L;
        int set = WAYS * ((int) (hash >>> 40) & (SETS - 1));
        for (int i = set; i < set + WAYS; i++) {
            Plan plan = plans[i];
            if (plan != null) {
                Call call = plan.call();
                if (call.collective() == collective
                        && call.count() == count
                        && call.root() == root
                        && call.elementBytes() == elementBytes
                        && call.inPlace() == inPlace
                        && call.commutative() == commutative
                        && call.repeatable() == repeatable
                        && Objects.equals(call.inputBlocks(), inputBlocks)
                        && Objects.equals(call.outputBlocks(), outputBlocks)) {
                    return plan;
                }
            }
        }
        Plan plan = make(new Call(
                collective,
                context.rank(),
                hosts,
                root,
                count,
                elementBytes,
                inPlace,
                commutative,
                repeatable,
                inputBlocks,
                outputBlocks,
                board == null ? null : board.shape));
        System.arraycopy(plans, set, plans, set + 1, WAYS - 1);
        plans[set] = plan;
        return plan;
    }

    /** Plans a call that only moves data without the cache and the board, and so from any thread and in any order. */
    Plan make(
            Collective collective, int root, long bytes, boolean inPlace, @Nullable Extents in, @Nullable Extents out) {
        return make(new Call(collective, context.rank(), hosts, root, bytes, 1, inPlace, true, in, out));
    }

    Plan make(Call call) {
        Collective collective = call.collective();

        boolean onlySends = collective == Collective.BCAST
                || (call.inPlace() && (collective == Collective.SCATTER || collective == Collective.SCATTERV));
        long amount = amountOf(call);
        Blueprints.Blueprint drawn = blueprints.of(planner, call, amount, board);
        return new Plan(
                call,
                drawn.schedule(),
                new Execution(context, call, drawn.schedule(), board, drawn.programs()),
                drawn.programs(),
                !(onlySends && call.rank() == call.root()),
                CallSignature.of(collective.label(), call.root()),
                amount);
    }

    /** The counts that only pairs of ranks know are compared by the lengths of their messages. */
    static long amountOf(Call call) {
        Extents shared = call.collective() == Collective.ALLGATHERV ? call.outputBlocks() : call.inputBlocks();
        return switch (call.collective()) {
            case GATHERV, SCATTERV, ALLTOALLV -> 0;
            default -> shared == null ? call.bytes() : amountOf(shared, call);
        };
    }

    /** Equal blocks agree with the form that has one count. */
    private static long amountOf(Extents blocks, Call call) {
        long hash = 0;
        boolean even = true;
        for (int member = 0; member < call.size(); member++) {
            even &= blocks.count(member) == blocks.count(0);
            hash = Long.rotateLeft((hash + blocks.count(member) * call.elementBytes()) * 0x9E37_79B9_7F4A_7C15L, 23);
        }
        return even ? blocks.count(0) * call.elementBytes() : hash | Long.MIN_VALUE;
    }
}
