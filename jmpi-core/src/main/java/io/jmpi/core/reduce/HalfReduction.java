package io.jmpi.core.reduce;

import io.jmpi.datatype.ElementType;
import io.jmpi.spi.PredefinedOp;

/** One step on floats of 16 bits, computed as {@code float} and rounded. It serves windows and local reductions; a collective widens once. */
final class HalfReduction extends Reduction {
    private final PredefinedOp op;
    private final ElementType<?> type;

    HalfReduction(PredefinedOp op, ElementType<?> type) {
        this.op = op;
        this.type = type;
    }

    @Override
    public int elementBytes() {
        return Short.BYTES;
    }

    @Override
    public void apply(
            Object left, long leftOffset, Object right, long rightOffset, Object into, long intoOffset, long bytes) {
        float[] a = new float[(int) Math.min(Block.ELEMENTS, bytes / Short.BYTES)];
        float[] b = new float[a.length];
        for (long done = 0; done < bytes; done += (long) a.length * Short.BYTES) {
            int count = (int) Math.min(a.length, (bytes - done) / Short.BYTES);
            Halves.widen(type, left, leftOffset + done, a, 0, count);
            Halves.widen(type, right, rightOffset + done, b, 0, count);
            FloatKernels.INSTANCE.arrays(op, a, b, a, 0, count);
            Halves.narrow(type, a, 0, into, intoOffset + done, count);
        }
    }
}
