package io.jmpi.core.reduce;

import io.jmpi.core.memory.Memory;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.PredefinedOp;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Brings any mix of bases into a shape that {@link Kernels} has a loop for, copying as little as it can. */
final class PredefinedReduction extends Reduction {
    /** C2 vectorises a loop only if it has seen it run long, so vector loops never get fewer elements in a call. */
    private static final int LONG_RUN = 32;

    private static final int OPS = PredefinedOp.values().length;

    /** In the order of their numbers there. */
    private static final List<PredefinedOp> IN_LIBRARY = List.of(
            PredefinedOp.SUM,
            PredefinedOp.PROD,
            PredefinedOp.MIN,
            PredefinedOp.MAX,
            PredefinedOp.BAND,
            PredefinedOp.BOR,
            PredefinedOp.BXOR);

    private static final @Nullable Reduction[] TABLE = table();

    private final PredefinedOp op;
    private final ElementType<?> type;
    private final Class<?> arrayClass;
    private final int shift;
    private final @Nullable Kernels kernels;
    private final boolean arithmetic;
    private final boolean oneNan;
    private final int inLibrary;
    private final Reduction withOneNan;

    private PredefinedReduction(PredefinedOp op, ElementType<?> type, boolean oneNan) {
        this.op = op;
        this.type = type;
        arrayClass = type.arrayClass();
        shift = type.shift();
        kernels = Kernels.of(arrayClass);
        arithmetic = isArithmetic(op);
        this.oneNan = oneNan;
        int kind = Memory.nativeKind(Array.newInstance(arrayClass.componentType(), 0), 0, 0);
        inLibrary = kernels == null || !IN_LIBRARY.contains(op) ? -1 : IN_LIBRARY.indexOf(op) << 4 | kind;
        boolean floating = arrayClass == double[].class || arrayClass == float[].class;
        withOneNan = floating && !oneNan ? new PredefinedReduction(op, type, true) : this;
    }

    static @Nullable Reduction find(PredefinedOp op, ElementType<?> type) {
        return TABLE[index(op, type)];
    }

    @Override
    public int elementBytes() {
        return 1 << shift;
    }

    @Override
    public Reduction withOneNan() {
        return withOneNan;
    }

    @Override
    public int inLibrary() {
        return inLibrary;
    }

    @Override
    public void apply(
            Object left, long leftOffset, Object right, long rightOffset, Object into, long intoOffset, long bytes) {
        if (kernels != null && into.getClass() == arrayClass) {
            // The operators commute, so the operand that suits the loops best can go first.
            boolean rightFirst = left.getClass() != arrayClass || (isSame(right, into) && rightOffset == intoOffset);
            boolean done = rightFirst
                    ? direct(kernels, right, rightOffset, left, leftOffset, into, element(intoOffset), element(bytes))
                    : direct(kernels, left, leftOffset, right, rightOffset, into, element(intoOffset), element(bytes));
            if (done) {
                if (oneNan) {
                    kernels.unifyNans(into, element(intoOffset), element(intoOffset + bytes));
                }
                return;
            }
        }
        staged(left, leftOffset, right, rightOffset, into, intoOffset, bytes);
    }

    /** Reduces into an array with at most one copy, or returns false. Only {@code array} may be the target's memory. */
    private boolean direct(
            Kernels loops,
            Object array,
            long arrayOffset,
            Object other,
            long otherOffset,
            Object into,
            int at,
            int count) {
        if (array.getClass() != arrayClass) {
            return false;
        }
        if (count < LONG_RUN) {
            if (arithmetic && other instanceof MemorySegment segment) {
                loops.few(op, segment, otherOffset, array, element(arrayOffset), into, at, count);
                return true;
            }
            return false;
        }
        if (arrayOffset != bytes(at)) {
            return false;
        }
        if (other.getClass() == arrayClass && otherOffset == arrayOffset) {
            loops.arrays(op, array, other, into, at, at + count);
            return true;
        }
        // The other operand needs a copy at the same index: in the target itself, unless that holds an operand.
        boolean inPlace = isSame(array, into);
        if (inPlace && at + count > Block.CAPACITY) {
            return false;
        }
        Object copy = inPlace ? Block.ofThisThread(type, Block.RIGHT).array() : into;
        for (int done = 0, length; done < count; done += length) {
            length = Math.min(Block.ELEMENTS, count - done);
            if (other instanceof MemorySegment segment) {
                Memory.write(segment, otherOffset + bytes(done), copy, bytes(at + done), bytes(length));
            } else {
                Memory.copy(other, otherOffset + bytes(done), copy, bytes(at + done), bytes(length));
            }
            loops.arrays(op, array, copy, into, at + done, at + done + length);
        }
        return true;
    }

    @SuppressWarnings("ReferenceEquality") // one of them is an array
    private static boolean isSame(Object base, Object array) {
        return base == array;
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
                if (oneNan) {
                    kernels.unifyNans(a.array(), 0, element(length));
                }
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
        @Nullable Reduction[] table = new Reduction[ElementType.ALL.size() * OPS];
        for (ElementType<?> type : ElementType.ALL) {
            for (PredefinedOp op : PredefinedOp.values()) {
                if (!type.isHalf() && isDefined(op, type.arrayClass())) {
                    table[index(op, type)] = new PredefinedReduction(op, type, false);
                }
            }
        }
        return table;
    }

    @SuppressWarnings("EnumOrdinal") // the table lives only in this class
    private static int index(PredefinedOp op, ElementType<?> type) {
        return type.code() * OPS + op.ordinal();
    }

    private static boolean isDefined(PredefinedOp op, Class<?> arrayClass) {
        if (op == PredefinedOp.MINLOC || op == PredefinedOp.MAXLOC) {
            return false;
        } else if (arrayClass == boolean[].class) {
            return op == PredefinedOp.LAND || op == PredefinedOp.LOR || op == PredefinedOp.LXOR;
        }
        return isArithmetic(op) || (arrayClass != double[].class && arrayClass != float[].class);
    }

    static boolean isArithmetic(PredefinedOp op) {
        return op == PredefinedOp.SUM || op == PredefinedOp.PROD || op == PredefinedOp.MIN || op == PredefinedOp.MAX;
    }
}
