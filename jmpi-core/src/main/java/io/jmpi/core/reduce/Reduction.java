package io.jmpi.core.reduce;

import io.jmpi.Op;
import io.jmpi.datatype.Arithmetic;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.PredefinedOp;
import io.jmpi.spi.UserOp;
import org.jspecify.annotations.Nullable;

/** An operator on one element type, applied to ranges of memory. Any thread may use it, one at a time. */
public abstract class Reduction {
    /** The reduction, or null if the operator is not defined on the type. A common one allocates nothing. */
    public static @Nullable Reduction of(Op<?> op, ElementType<?> type) {
        if (op instanceof PredefinedOp predefined) {
            if (type.isDerived() && (predefined == PredefinedOp.MINLOC || predefined == PredefinedOp.MAXLOC)) {
                return PairReduction.find(predefined == PredefinedOp.MINLOC, type);
            }
            if (type.isMixed() || type.isHalf() || (type.isDerived() && type.arithmetic() != Arithmetic.PLAIN)) {
                return ofUnusual(predefined, type);
            }
            return PredefinedReduction.find(predefined, type);
        }
        return op instanceof UserOp<?> own && UserReduction.fits(own.type(), type) ? new UserReduction<>(own) : null;
    }

    private static @Nullable Reduction ofUnusual(PredefinedOp op, ElementType<?> type) {
        if (type.isMixed() || type.arithmetic() == Arithmetic.NONE) {
            return null;
        } else if (type.isHalf()) {
            return PredefinedReduction.isArithmetic(op) ? new HalfReduction(op, type) : null;
        }
        return op == PredefinedOp.SUM || !type.isComplex()
                ? PredefinedReduction.find(op, type)
                : op == PredefinedOp.PROD ? new ComplexProduct(type.basic(), false) : null;
    }

    /** Whether the operator would do the same to two types with the same primitives. */
    public static boolean treatsAlike(Op<?> op, ElementType<?> one, ElementType<?> other) {
        return one.isComplex() == other.isComplex() || !(op instanceof PredefinedOp);
    }

    /** The bytes of one operand. Ranges are whole multiples of it. */
    public abstract int elementBytes();

    /**
     * Computes {@code into = left op right}, element by element. The three are bases, as in {@link
     * io.jmpi.core.memory.Memory}, with byte offsets; {@code into} is the same memory as an operand or disjoint from it.
     */
    public abstract void apply(
            Object left, long leftOffset, Object right, long rightOffset, Object into, long intoOffset, long bytes);

    /**
     * If so, it may run under the engine's lock on each piece of a message. The program's code may be slow or throw, and
     * a piece may end inside a pair.
     */
    public boolean predefined() {
        return true;
    }

    /** Whether {@link #withOneNan} gives the same bits in any JVM, however it has compiled the code. */
    public boolean repeatable() {
        return true;
    }

    /**
     * The same operator, but every NaN that it computes is the canonical one. Java leaves open which NaN comes out of two,
     * and compilers swap operands.
     */
    public Reduction withOneNan() {
        return this;
    }

    /** Its number among the operators of {@link io.jmpi.jni.Boards}, or -1 if the JNI library lacks it. */
    public int inLibrary() {
        return -1;
    }

    /** If not, ranks' operands must combine in ascending rank order. */
    public boolean commutative() {
        return true;
    }
}
