package io.jmpi.core.comm;

import io.jmpi.Op;
import io.jmpi.core.engine.CallNote;
import io.jmpi.core.engine.CallNote.Amount;
import io.jmpi.core.engine.Checks;
import io.jmpi.core.engine.Context;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import io.jmpi.spi.BufView;
import io.jmpi.spi.PredefinedOp;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Describes a communicator's collective calls to the checks. Only a blocking call waits for the comparison. */
record CallChecks(Checks checks, Context context, Arguments check) {
    /** Not so for the context of an intercommunicator, which addresses one group only. */
    @SuppressWarnings("ReferenceEquality")
    boolean covers(Context other) {
        return other == context;
    }

    void move(
            Mode mode,
            Collective collective,
            BufView<?> in,
            BufView<?> out,
            int root,
            long bytes,
            @Nullable Extents inputBlocks,
            @Nullable Extents outputBlocks) {
        compare(
                mode,
                collective.label(),
                root,
                "",
                member -> amount(in, inputBlocks == null ? bytes : inputBlocks.count(member), false),
                member -> amount(out, outputBlocks == null ? bytes : outputBlocks.count(member), false));
    }

    void combine(
            Mode mode,
            Collective collective,
            BufView<?> in,
            BufView<?> out,
            Op<?> op,
            int root,
            long count,
            @Nullable Extents inputBlocks) {
        String operator = op instanceof PredefinedOp
                ? op.toString()
                : op.isCommutative() ? "its own commutative operator" : "its own operator";
        long size = in.type().size();
        boolean typed = op instanceof PredefinedOp;
        compare(
                mode,
                collective.label(),
                root,
                operator,
                member -> amount(in, size * (inputBlocks == null ? count : inputBlocks.count(member)), typed),
                _ -> amount(out, out.bytes(), typed));
    }

    void allPairs(Mode mode, String name, List<BufView<?>> from, List<BufView<?>> into) {
        compare(
                mode,
                name,
                0,
                "",
                member -> amount(from.get(member), from.get(member).bytes(), false),
                member -> amount(into.get(member), into.get(member).bytes(), false));
    }

    void kindOnly(String name) {
        checks.compare(context, name, false, _ -> new CallNote(name, 0, "", Amount.UNKNOWN, Amount.UNKNOWN));
    }

    private void compare(
            Mode mode, String name, int root, String operator, IntFunction<Amount> gives, IntFunction<Amount> takes) {
        check.open(name);
        String kind = (mode == Mode.BLOCKING ? "" : mode == Mode.PERSISTENT ? "persistent " : "non-blocking ") + name;
        checks.compare(
                context,
                name,
                mode == Mode.BLOCKING,
                member -> new CallNote(kind, root, operator, gives.apply(member), takes.apply(member)));
    }

    @SuppressWarnings("ReferenceEquality")
    private static Amount amount(BufView<?> buffer, long bytes, boolean reduced) {
        return buffer == Collectives.NONE ? Amount.UNKNOWN : Amount.of(buffer.type(), bytes, reduced);
    }
}
