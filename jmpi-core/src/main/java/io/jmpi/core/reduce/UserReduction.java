package io.jmpi.core.reduce;

import io.jmpi.core.memory.Memory;
import io.jmpi.spi.UserOp;
import java.lang.reflect.Array;

/** Runs a program's operator on temporary arrays, so that it sees plain arrays from index 0 wherever the data lies. */
final class UserReduction<A> extends Reduction {
    private final UserOp<A> op;
    private int capacity;
    private A leftBlock;
    private A rightBlock;

    UserReduction(UserOp<A> op) {
        this.op = op;
        leftBlock = newBlock();
        rightBlock = newBlock();
    }

    private A newBlock() {
        Class<A> arrayClass = op.type().arrayClass();
        return arrayClass.cast(Array.newInstance(arrayClass.componentType(), capacity));
    }

    @Override
    public void apply(
            Object left, long leftOffset, Object right, long rightOffset, Object into, long intoOffset, long bytes) {
        int shift = op.type().shift();
        int wanted = (int) Math.min(Block.ELEMENTS, bytes >> shift);
        if (wanted > capacity) {
            capacity = wanted;
            leftBlock = newBlock();
            rightBlock = newBlock();
        }
        for (long done = 0, length; done < bytes; done += length) {
            length = Math.min((long) capacity << shift, bytes - done);
            Memory.copy(left, leftOffset + done, leftBlock, 0, length);
            Memory.copy(right, rightOffset + done, rightBlock, 0, length);
            op.combiner().combine(leftBlock, rightBlock, (int) (length >> shift));
            Memory.copy(rightBlock, 0, into, intoOffset + done, length);
        }
    }

    @Override
    public boolean predefined() {
        return false;
    }

    @Override
    public boolean commutative() {
        return op.commutes();
    }
}
