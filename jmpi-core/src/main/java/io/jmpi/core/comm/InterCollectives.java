package io.jmpi.core.comm;

import static io.jmpi.core.comm.Collectives.NONE;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.core.operation.CallLog;
import io.jmpi.core.operation.CallSignature;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import io.jmpi.core.schedule.InterSchedule;
import io.jmpi.core.schedule.Sides;
import io.jmpi.core.schedule.Slice;
import io.jmpi.spi.BlocksView;
import io.jmpi.spi.BufView;
import java.util.Arrays;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Checks and plans the collectives of an intercommunicator, once for all modes. */
final class InterCollectives extends CollectiveCalls {
    private final Membership both;
    private final Sides sides;

    InterCollectives(Context remote, Arguments check, Communicator both, Sides sides) {
        super(remote, check, both.calls.dispatcher);
        this.both = both.membership();
        this.sides = sides;
    }

    @Override
    Collectives oneGroup(String operation) {
        throw undefined(operation, "it");
    }

    @Override
    Collectives inPlace(String operation) {
        throw undefined(operation, "the in-place form");
    }

    private MpiException undefined(String operation, String what) {
        return check.error(
                ErrorClass.COMM, operation, what + " is not defined on an intercommunicator; merge the groups first");
    }

    @Override
    Operation barrier(Mode mode) {
        return move(mode, Collective.BARRIER, 0, steps().combineFor(0, 0).spreadFrom(0, 0), NONE, NONE);
    }

    @Override
    Operation bcast(Mode mode, Buf<?> data, int root) {
        if (isBystander("bcast", root)) {
            return standBy(mode, Collective.BCAST);
        }
        BufView<?> view = root == Intercomm.ROOT ? check.view("bcast", data) : check.target("bcast", data);
        return root == Intercomm.ROOT
                ? move(mode, Collective.BCAST, shared(root), steps().send(0, Slice.input(0, view.bytes())), view, NONE)
                : move(mode, Collective.BCAST, shared(root), steps().spreadFrom(root, view.bytes()), NONE, view);
    }

    @Override
    Operation reduce(Mode mode, Buf<?> data, @Nullable Buf<?> result, Op<?> op, int root) {
        if (isBystander("reduce", root)) {
            return standBy(mode, Collective.REDUCE);
        }
        if (root == Intercomm.ROOT) {
            BufView<?> out = check.target("reduce", result);
            check.reduction("reduce", op, out);
            if (Widening.isNeeded(op, out)) {
                return widened(mode, "reduce", NONE, out, (_, wide) -> reduce(mode, data, wide, op, root));
            }
            InterSchedule steps = steps().receive(0, Slice.output(0, out.bytes()));
            return issue(mode, new Terms(Collective.REDUCE, shared(root), op, out.bytes()), steps, NONE, out, null);
        }
        BufView<?> in = check.view("reduce", data);
        Reduction reduction = check.reduction("reduce", op, in);
        if (Widening.isNeeded(op, in)) {
            return widened(mode, "reduce", in, NONE, (wide, _) -> reduce(mode, wide, null, op, root));
        }
        InterSchedule steps = steps().combineFor(root, operands(Collective.REDUCE, in.bytes(), reduction));
        return issue(mode, new Terms(Collective.REDUCE, shared(root), op, in.bytes()), steps, in, NONE, reduction);
    }

    @Override
    Operation allreduce(Mode mode, Buf<?> data, Buf<?> result, Op<?> op) {
        BufView<?> in = check.view("allreduce", data);
        BufView<?> out = result("allreduce", in, result, in.bytes());
        Reduction reduction = check.reduction("allreduce", op, in, out);
        if (Widening.isNeeded(op, in)) {
            return widened(mode, "allreduce", in, out, (wideIn, wideOut) -> allreduce(mode, wideIn, wideOut, op));
        }
        long count = operands(Collective.ALLREDUCE, in.bytes(), reduction);
        return issue(
                mode,
                new Terms(Collective.ALLREDUCE, 0, op, in.bytes()),
                steps().combineFor(0, count).spreadFrom(0, count),
                in,
                out,
                reduction);
    }

    @Override
    Operation allreduceInPlace(Mode mode, Buf<?> data, Op<?> op) {
        return allreduce(mode, Staging.copyOf(check.view("allreduce", data)), data, op);
    }

    @Override
    Operation reduceScatter(Mode mode, Buf<?> data, Buf<?> result, Op<?> op) {
        return reduceScatterv(mode, even("reduce-scatter", data, sides.localSize()), result, op);
    }

    @Override
    Operation reduceScatterv(Mode mode, Blocks<?> data, Buf<?> result, Op<?> op) {
        BlocksView<?> given = new Arguments(sides.rank(), sides.localSize()).blocks("reduce-scatter", data);
        check.packed("reduce-scatter", given);
        BufView<?> in = given.all();
        long[] byteCounts = given.byteCounts();
        Collective collective = Collective.REDUCE_SCATTER;
        BufView<?> out = result("reduce-scatter", in, result, byteCounts[sides.rank()]);
        Reduction reduction = check.reduction("reduce-scatter", op, in, out);
        long[] counts = new long[byteCounts.length];
        Arrays.setAll(counts, member -> operands(collective, byteCounts[member], reduction));
        if (Widening.isNeeded(op, in)) {
            return widened(
                    mode,
                    "reduce-scatter",
                    in,
                    out,
                    (wideIn, wideOut) -> reduceScatterv(mode, wideIn.blocks(counts), wideOut, op));
        }
        Extents blocks = Extents.packed(counts);
        Terms terms = new Terms(collective, 0, op, blocks.total() * reduction.elementBytes());
        return issue(mode, terms, steps().combineFor(0, blocks.total()).dealFromRemote(blocks), in, out, reduction);
    }

    @Override
    Operation gather(Mode mode, Buf<?> block, @Nullable Buf<?> all, int root) {
        return collect(mode, Collective.GATHER, block, root == Intercomm.ROOT ? even("gather", all) : null, root);
    }

    @Override
    Operation gatherv(Mode mode, Buf<?> block, @Nullable Blocks<?> all, int root) {
        return collect(mode, Collective.GATHERV, block, all, root);
    }

    private Operation collect(Mode mode, Collective collective, Buf<?> block, @Nullable Blocks<?> all, int root) {
        if (isBystander(collective.label(), root)) {
            return standBy(mode, collective);
        }
        if (root == Intercomm.ROOT) {
            BlocksView<?> out = check.targets(collective.label(), all);
            return move(mode, collective, shared(root), steps().receiveBlocks(inBytes(out)), NONE, out.all());
        }
        BufView<?> in = check.view(collective.label(), block);
        return move(mode, collective, shared(root), steps().send(root, Slice.input(0, in.bytes())), in, NONE);
    }

    @Override
    Operation scatter(Mode mode, @Nullable Buf<?> all, Buf<?> block, int root) {
        return deal(mode, Collective.SCATTER, root == Intercomm.ROOT ? even("scatter", all) : null, block, root);
    }

    @Override
    Operation scatterv(Mode mode, @Nullable Blocks<?> all, Buf<?> block, int root) {
        return deal(mode, Collective.SCATTERV, all, block, root);
    }

    private Operation deal(Mode mode, Collective collective, @Nullable Blocks<?> all, Buf<?> block, int root) {
        if (isBystander(collective.label(), root)) {
            return standBy(mode, collective);
        }
        if (root == Intercomm.ROOT) {
            BlocksView<?> in = check.blocks(collective.label(), all);
            return move(mode, collective, shared(root), steps().sendBlocks(inBytes(in)), in.all(), NONE);
        }
        BufView<?> out = check.target(collective.label(), block);
        return move(mode, collective, shared(root), steps().receive(root, Slice.output(0, out.bytes())), NONE, out);
    }

    @Override
    Operation allgather(Mode mode, Buf<?> block, Buf<?> all) {
        return share(mode, Collective.ALLGATHER, block, even("allgather", all));
    }

    @Override
    Operation allgatherv(Mode mode, Buf<?> block, Blocks<?> all) {
        return share(mode, Collective.ALLGATHERV, block, all);
    }

    private Operation share(Mode mode, Collective collective, Buf<?> block, Blocks<?> all) {
        BufView<?> in = check.view(collective.label(), block);
        long[] counts = new long[sides.remoteSize()];
        Arrays.fill(counts, in.count());
        return exchange(mode, collective, in.blocks(counts, new long[counts.length]), all);
    }

    @Override
    Operation alltoall(Mode mode, Buf<?> outgoing, Buf<?> incoming) {
        return exchange(mode, Collective.ALLTOALL, even("alltoall", outgoing), even("alltoall", incoming));
    }

    @Override
    Operation alltoallv(Mode mode, Blocks<?> outgoing, Blocks<?> incoming) {
        return exchange(mode, Collective.ALLTOALLV, outgoing, incoming);
    }

    private Operation exchange(Mode mode, Collective collective, Blocks<?> outgoing, Blocks<?> incoming) {
        BlocksView<?> in = check.blocks(collective.label(), outgoing);
        BlocksView<?> out = check.targets(collective.label(), incoming);
        check.disjoint(collective.label(), in, out);
        return move(
                mode, collective, 0, steps().receiveBlocks(inBytes(out)).sendBlocks(inBytes(in)), in.all(), out.all());
    }

    /** Checks the root, and tells whether this rank has no part in the call. */
    private boolean isBystander(String operation, int root) {
        if (root != Intercomm.ROOT && root != Comm.PROC_NULL) {
            check.root(operation, root);
        }
        return root == Comm.PROC_NULL;
    }

    private BufView<?> result(String operation, BufView<?> in, Buf<?> result, long bytes) {
        BufView<?> out = check.target(operation, result);
        check.sameType(operation, in, out);
        if (out.bytes() != bytes) {
            throw check.error(
                    ErrorClass.COUNT, operation, "the result has " + out.bytes() + " bytes, but needs " + bytes);
        }
        check.disjoint(operation, in, out);
        return out;
    }

    private Blocks<?> even(String operation, @Nullable Buf<?> all, int ranks) {
        BufView<?> view = check.view(operation, all);
        long[] counts = new long[ranks];
        Arrays.fill(counts, check.blockCount(operation, view, ranks, "ranks"));
        return view.blocks(counts);
    }

    private Blocks<?> even(String operation, @Nullable Buf<?> all) {
        return even(operation, all, sides.remoteSize());
    }

    /** Schedules count the operator's elements, so that ranks plan alike whatever their layouts. */
    private long operands(Collective collective, long bytes, Reduction reduction) {
        if (bytes % reduction.elementBytes() != 0) {
            throw check.error(
                    ErrorClass.COUNT,
                    collective.label(),
                    bytes + " bytes are no whole number of operands of " + reduction.elementBytes());
        }
        return bytes / reduction.elementBytes();
    }

    private InterSchedule steps() {
        return new InterSchedule(sides);
    }

    /** A bystander still counts the call, so that the tags of later ones agree. */
    private Operation standBy(Mode mode, Collective collective) {
        Terms terms = new Terms(collective, CallSignature.UNKNOWN, null, CallSignature.UNKNOWN);
        return issue(mode, terms, steps(), NONE, NONE, null);
    }

    /** The root's number among both groups, which is the same on all ranks that know it. */
    private int shared(int root) {
        return root == Intercomm.ROOT ? sides.local(sides.rank()) : sides.remote(root);
    }

    /** Only a broadcast passes data on. In the others, the lengths of the messages compare the counts. */
    private Operation move(
            Mode mode, Collective collective, int root, InterSchedule steps, BufView<?> in, BufView<?> out) {
        long amount = collective == Collective.BCAST ? in.bytes() + out.bytes() : 0;
        return issue(mode, new Terms(collective, root, null, amount), steps, in, out, null);
    }

    /** What the ranks of both groups must agree on, as in a {@link CallSignature}. */
    private record Terms(
            Collective collective, int root, @Nullable Op<?> op, long amount) {
        void sign(Execution execution, Mode mode, CallLog log, BufView<?> in, BufView<?> out) {
            long word = CallSignature.of(collective.label(), root) | mode.signature;
            int inputType = CallSignature.type(in.type());
            int outputType = CallSignature.type(out.type());
            if (op != null) {
                inputType = CallSignature.operands(in.bytes() > 0 ? in.type() : out.type(), op);
                outputType = inputType;
                word = CallSignature.withType(word | CallSignature.operator(op), inputType, amount);
            }
            execution.identify(log.add(word, amount, mode == Mode.PERSISTENT), CallSignature.shorten(word, amount));
            execution.setTypes(inputType, outputType, op != null || collective == Collective.BCAST);
        }
    }

    private Operation widened(
            Mode mode, String name, BufView<?> in, BufView<?> out, BiFunction<BufView<?>, BufView<?>, Operation> call) {
        return Widening.issue(check, mode, name, in, out, false, true, call.andThen(Execution.class::cast));
    }

    private Operation issue(
            Mode mode, Terms terms, InterSchedule steps, BufView<?> in, BufView<?> out, @Nullable Reduction reduction) {
        Collective collective = terms.collective();
        String name = collective.label();
        check.open(name);
        Context whole = both.context();
        int elementBytes = reduction == null ? 1 : reduction.elementBytes();
        Call call = new Call(collective, whole.rank(), both.hosts(), 0, 0, elementBytes, false, false, null, null);
        Execution execution = new Execution(whole, call, steps.build());
        if (mode != Mode.BLOCKING) {
            check.shared(name, in.base(), false);
            check.shared(name, out.base(), true);
        }
        boolean staged = check.isConfined(name, out.base(), true);
        BufView<?> from = check.isConfined(name, in.base(), false) ? Staging.copyOf(in) : in;
        BufView<?> into = staged ? Staging.copyOf(out) : out;
        execution.bind(from.base(), from.offset(), into.base(), into.offset(), reduction);
        return dispatcher.exclusively(name, log -> {
            terms.sign(execution, mode, log, in, out);
            if (mode == Mode.BLOCKING) {
                execution.runBlocking();
            }
            if (staged) {
                Staging.copy(into, out);
            }
            return execution;
        });
    }
}
