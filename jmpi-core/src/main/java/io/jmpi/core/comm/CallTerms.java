package io.jmpi.core.comm;

import io.jmpi.Op;
import io.jmpi.core.operation.CallNote;
import io.jmpi.core.operation.CollectiveTerms;
import io.jmpi.core.schedule.Extents;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import io.jmpi.spi.PredefinedOp;
import org.jspecify.annotations.Nullable;

/**
 * The terms of a collective that has one input and one output. It holds no buffer, so it can be kept.
 *
 * @param inType null if this rank has no input, as {@code outType} is for the output
 * @param inBytes what this rank gives to each other, unless {@code inBlocks} has a count for each; in a reduction that is
 *     one of elements, and else of bytes
 */
record CallTerms(
        Mode mode,
        String name,
        int root,
        @Nullable Op<?> op,
        @Nullable ElementType<?> inType,
        long inBytes,
        @Nullable Extents inBlocks,
        @Nullable ElementType<?> outType,
        long outBytes,
        @Nullable Extents outBlocks)
        implements CollectiveTerms {
    /** For a call whose ranks can compare only its name. */
    static CallTerms kindOnly(Mode mode, String name) {
        return new CallTerms(mode, name, 0, null, null, 0, null, null, 0, null);
    }

    @SuppressWarnings("ReferenceEquality")
    static @Nullable ElementType<?> typeOf(BufView<?> buffer) {
        return buffer == Collectives.NONE ? null : buffer.type();
    }

    @Override
    public boolean isBlocking() {
        return mode == Mode.BLOCKING;
    }

    @Override
    public CallNote noteFor(int member) {
        boolean typed = op instanceof PredefinedOp;
        String operator = op == null
                ? ""
                : typed ? op.toString() : op.isCommutative() ? "its own commutative operator" : "its own operator";
        long unit = op == null || inType == null ? 1 : inType.size();
        return new CallNote(
                mode.prefix + name,
                root,
                operator,
                amount(inType, inBlocks == null ? inBytes : unit * inBlocks.count(member), typed),
                amount(outType, outBlocks == null ? outBytes : outBlocks.count(member), typed));
    }

    private static CallNote.Amount amount(@Nullable ElementType<?> type, long bytes, boolean reduced) {
        return type == null ? CallNote.Amount.UNKNOWN : CallNote.Amount.of(type, bytes, reduced);
    }
}
