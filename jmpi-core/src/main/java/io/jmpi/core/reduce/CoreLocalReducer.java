package io.jmpi.core.reduce;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.datatype.Overlap;
import io.jmpi.datatype.Packer;
import io.jmpi.spi.BufView;
import io.jmpi.spi.LocalReducer;
import java.lang.foreign.MemorySegment;

/** Reduces one buffer into another on the caller's thread. */
public final class CoreLocalReducer extends LocalReducer {
    /** Called by reflection. */
    public CoreLocalReducer() {}

    @Override
    public void reduce(Op<?> op, BufView<?> left, BufView<?> right) {
        if (left.type().code() != right.type().code() || !Reduction.treatsAlike(op, left.type(), right.type())) {
            throw new MpiException(
                    ErrorClass.TYPE, "one buffer holds " + left.type() + " and the other " + right.type());
        }
        Reduction reduction = Reduction.of(op, right.type());
        if (reduction == null) {
            throw new MpiException(ErrorClass.OP, op + " is not defined on " + right.type() + " elements");
        }
        if (left.bytes() != right.bytes() || right.bytes() % reduction.elementBytes() != 0) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    "buffers of " + left.bytes() + " and " + right.bytes()
                            + " bytes do not hold one number of operands of " + reduction.elementBytes() + " bytes");
        }
        checkUsable(left.base(), false);
        checkUsable(right.base(), true);
        Overlap.refuse(left, right);
        reduction.apply(
                left.base(), left.offset(), right.base(), right.offset(), right.base(), right.offset(), right.bytes());
    }

    private static void checkUsable(Object base, boolean written) {
        if ((base instanceof Packer packer ? packer.storage() : base) instanceof MemorySegment segment) {
            if (!segment.scope().isAlive() || !segment.isAccessibleBy(Thread.currentThread())) {
                throw new MpiException(
                        ErrorClass.BUFFER, "the buffer's arena is closed, or confined to another thread");
            }
            if (written && segment.isReadOnly()) {
                throw new MpiException(ErrorClass.BUFFER, "the buffer is read-only");
            }
        }
    }
}
