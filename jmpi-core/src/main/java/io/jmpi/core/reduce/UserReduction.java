package io.jmpi.core.reduce;

import io.jmpi.core.memory.Memory;
import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.Runs;
import io.jmpi.spi.BufView;
import io.jmpi.spi.UserOp;
import io.jmpi.spi.Views;
import org.jspecify.annotations.Nullable;

/** Runs a program's operator on temporary memory, so that it sees elements from index 0 wherever the data lies. */
final class UserReduction<A> extends Reduction {
    private static final long BLOCK_BYTES = 32 << 10;

    private final UserOp<A> op;
    private final long size;
    private final long mostElements;
    private Views.@Nullable Allocation<A> leftBlock;
    private Views.@Nullable Allocation<A> rightBlock;

    UserReduction(UserOp<A> op) {
        this.op = op;
        ElementType<A> type = op.type();
        size = type.size();
        // Elements that interleave cannot lie one every extent in any number, so they go one at a time.
        mostElements =
                type.extent() < type.trueExtent() ? 1 : Math.clamp(BLOCK_BYTES / type.extent(), 1, Block.ELEMENTS);
    }

    static boolean fits(ElementType<?> operand, ElementType<?> buffer) {
        return operand.size() > 0 && operand.size() <= Integer.MAX_VALUE && Runs.sameSignature(operand, buffer);
    }

    @Override
    public int elementBytes() {
        return (int) size;
    }

    @Override
    public void apply(
            Object left, long leftOffset, Object right, long rightOffset, Object into, long intoOffset, long bytes) {
        long wanted = Math.min(mostElements, bytes / size);
        if (leftBlock == null || rightBlock == null || wanted > leftBlock.view().count()) {
            leftBlock = Views.allocate(op.type(), wanted);
            rightBlock = Views.allocate(op.type(), wanted);
        }
        BufView<A> a = leftBlock.view();
        BufView<A> b = rightBlock.view();
        for (long done = 0, length; done < bytes; done += length) {
            length = Math.min(a.bytes(), bytes - done);
            Memory.copy(left, leftOffset + done, a.base(), a.offset(), length);
            Memory.copy(right, rightOffset + done, b.base(), b.offset(), length);
            op.combiner().combine(leftBlock.array(), rightBlock.array(), (int) (length / size));
            Memory.copy(b.base(), b.offset(), into, intoOffset + done, length);
        }
    }

    @Override
    public boolean predefined() {
        return false;
    }

    @Override
    public boolean repeatable() {
        return false;
    }

    @Override
    public boolean commutative() {
        return op.commutes();
    }
}
