package io.jmpi.core.reduce;

import io.jmpi.core.memory.Memory;
import io.jmpi.spi.PredefinedOp;
import io.jmpi.spi.Primitive;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Brings any mix of bases into a shape that {@link Kernels} has a loop for, copying as little as it can. */
final class PredefinedReduction extends Reduction {
    /** C2 vectorises a loop only if it has seen it run long, so vector loops never get fewer elements in a call. */
    private static final int LONG_RUN = 32;

    private static final int OPS = PredefinedOp.values().length;
    private static final @Nullable Reduction[] TABLE = table();

    private final PredefinedOp op;
    private final Primitive<?> type;
    private final Class<?> arrayClass;
    private final int shift;
    private final @Nullable Kernels kernels;
    private final boolean arithmetic;

    private PredefinedReduction(PredefinedOp op, Primitive<?> type) {
        this.op = op;
        this.type = type;
        arrayClass = type.arrayClass();
        shift = type.shift();
        kernels = Kernels.of(arrayClass);
        arithmetic = isArithmetic(op);
    }

    static @Nullable Reduction find(PredefinedOp op, Primitive<?> type) {
        return TABLE[index(op, type)];
    }

    @Override
    public void apply(
            Object left, long leftOffset, Object right, long rightOffset, Object into, long intoOffset, long bytes) {
        int count = (int) (bytes >> shift); // used only where an array bounds it
        if (kernels != null && into.getClass() == arrayClass) {
            boolean leftIsArray = left.getClass() == arrayClass;
            boolean rightIsArray = right.getClass() == arrayClass;
            if (arithmetic && leftIsArray && right instanceof MemorySegment segment) {
                withSegment(kernels, segment, rightOffset, left, element(leftOffset), into, element(intoOffset), count);
                return;
            }
            if (arithmetic && rightIsArray && left instanceof MemorySegment segment) {
                withSegment(
                        kernels, segment, leftOffset, right, element(rightOffset), into, element(intoOffset), count);
                return;
            }
            boolean inStep = leftOffset == intoOffset && rightOffset == intoOffset;
            if (leftIsArray && rightIsArray && inStep && count >= LONG_RUN) {
                kernels.arrays(op, left, right, into, element(intoOffset), element(intoOffset) + count);
                return;
            }
        }
        staged(left, leftOffset, right, rightOffset, into, intoOffset, bytes);
    }

    /** The operators commute, so it does not matter which operand the segment is. */
    private void withSegment(
            Kernels loops,
            MemorySegment segment,
            long offset,
            Object array,
            int first,
            Object into,
            int at,
            int count) {
        if (count < LONG_RUN) {
            loops.few(op, segment, offset, array, first, into, at, count);
            return;
        }
        Object bits = Block.ofThisThread(loops.bitsType(), Block.LEFT).array();
        for (int done = 0, length; done < count; done += length) {
            length = Math.min(Block.ELEMENTS, count - done);
            Memory.write(segment, offset + bytes(done), bits, 0, bytes(length));
            Object other = array;
            if (first != at) {
                Memory.copy(array, bytes(first + done), into, bytes(at + done), bytes(length));
                other = into;
            }
            loops.withBits(op, bits, other, into, at + done, length);
        }
    }

    private void staged(
            Object left, long leftOffset, Object right, long rightOffset, Object into, long intoOffset, long bytes) {
        Block a = Block.ofThisThread(type, Block.LEFT);
        Block b = Block.ofThisThread(type, Block.RIGHT);
        for (long done = 0, length; done < bytes; done += length) {
            length = Math.min(bytes(Block.ELEMENTS), bytes - done);
            a.load(left, leftOffset + done, length);
            b.load(right, rightOffset + done, length);
            int count = Math.max(element(length), LONG_RUN); // the padding is computed and dropped
            if (kernels != null) {
                kernels.arrays(op, a.array(), b.array(), a.array(), 0, count);
            } else {
                int[] result = a.widen(count);
                IntKernels.INSTANCE.arrays(op, result, b.widen(count), result, 0, count);
                a.narrow(count);
            }
            a.store(into, intoOffset + done, length);
        }
    }

    private int element(long offset) {
        return (int) (offset >> shift);
    }

    private long bytes(int elements) {
        return (long) elements << shift;
    }

    private static @Nullable Reduction[] table() {
        @Nullable Reduction[] table = new Reduction[Primitive.ALL.size() * OPS];
        for (Primitive<?> type : Primitive.ALL) {
            for (PredefinedOp op : PredefinedOp.values()) {
                if (isDefined(op, type.arrayClass())) {
                    table[index(op, type)] = new PredefinedReduction(op, type);
                }
            }
        }
        return table;
    }

    @SuppressWarnings("EnumOrdinal") // the table lives only in this class
    private static int index(PredefinedOp op, Primitive<?> type) {
        return type.code() * OPS + op.ordinal();
    }

    private static boolean isDefined(PredefinedOp op, Class<?> arrayClass) {
        if (arrayClass == boolean[].class) {
            return op == PredefinedOp.LAND || op == PredefinedOp.LOR || op == PredefinedOp.LXOR;
        }
        return isArithmetic(op) || (arrayClass != double[].class && arrayClass != float[].class);
    }

    private static boolean isArithmetic(PredefinedOp op) {
        return op == PredefinedOp.SUM || op == PredefinedOp.PROD || op == PredefinedOp.MIN || op == PredefinedOp.MAX;
    }
}
