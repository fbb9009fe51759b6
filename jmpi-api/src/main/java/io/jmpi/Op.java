package io.jmpi;

import io.jmpi.datatype.ElementType;
import io.jmpi.spi.PredefinedOp;
import io.jmpi.spi.UserOp;
import java.util.function.DoubleBinaryOperator;
import java.util.function.IntBinaryOperator;
import java.util.function.LongBinaryOperator;

/**
 * An operator that a reduction applies element by element. {@code char} counts as an unsigned integer.
 *
 * @param <A> the array type that it works on; the predefined operators check the type when they are used
 */
public sealed interface Op<A> permits PredefinedOp, UserOp {
    /** The sum of numbers; integers wrap round. */
    Op<Object> SUM = PredefinedOp.SUM;

    /** The product of numbers; integers wrap round. */
    Op<Object> PROD = PredefinedOp.PROD;

    /** The least number, as {@link Math#min}. */
    Op<Object> MIN = PredefinedOp.MIN;

    /** The greatest number, as {@link Math#max}. */
    Op<Object> MAX = PredefinedOp.MAX;

    /** The least of integers that are read as unsigned, as by {@link Long#compareUnsigned}. */
    Op<Object> MIN_UNSIGNED = PredefinedOp.MIN_UNSIGNED;

    /** The greatest of integers that are read as unsigned. */
    Op<Object> MAX_UNSIGNED = PredefinedOp.MAX_UNSIGNED;

    /** Logical and, of booleans or of integers (nonzero is true). */
    Op<Object> LAND = PredefinedOp.LAND;

    /** Logical or, of booleans or of integers. */
    Op<Object> LOR = PredefinedOp.LOR;

    /** Logical exclusive or, of booleans or of integers. */
    Op<Object> LXOR = PredefinedOp.LXOR;

    /** Bitwise and, of integers. */
    Op<Object> BAND = PredefinedOp.BAND;

    /** Bitwise or, of integers. */
    Op<Object> BOR = PredefinedOp.BOR;

    /** Bitwise exclusive or, of integers. */
    Op<Object> BXOR = PredefinedOp.BXOR;

    /**
     * The least value with its index, and the least index among equal values. The elements are pairs of numbers: a {@link
     * Datatype#pair}, a record of two components, or a type such as {@code INT.contiguous(2)}.
     */
    Op<Object> MINLOC = PredefinedOp.MINLOC;

    /** As {@link #MINLOC}, for the greatest value. */
    Op<Object> MAXLOC = PredefinedOp.MAXLOC;

    /**
     * A program's own operator. Operands combine in ascending rank order, unless it is made {@link #commutative}. The
     * combiner finds elements of a derived type laid out as that type says, one every extent from index 0.
     */
    static <A> Op<A> of(Datatype<A> type, Combiner<A> combiner) {
        return new UserOp<>((ElementType<A>) type, combiner, false);
    }

    /** As {@link #of}, from a function of two ints. */
    static Op<int[]> ofInts(IntBinaryOperator function) {
        return of(Datatype.INT, (left, right, count) -> {
            for (int i = 0; i < count; i++) {
                right[i] = function.applyAsInt(left[i], right[i]);
            }
        });
    }

    /** As {@link #of}, from a function of two longs. */
    static Op<long[]> ofLongs(LongBinaryOperator function) {
        return of(Datatype.LONG, (left, right, count) -> {
            for (int i = 0; i < count; i++) {
                right[i] = function.applyAsLong(left[i], right[i]);
            }
        });
    }

    /** As {@link #of}, from a function of two doubles. */
    static Op<double[]> ofDoubles(DoubleBinaryOperator function) {
        return of(Datatype.DOUBLE, (left, right, count) -> {
            for (int i = 0; i < count; i++) {
                right[i] = function.applyAsDouble(left[i], right[i]);
            }
        });
    }

    /** This operator, with the promise that the order of its operands does not matter. That allows faster algorithms. */
    Op<A> commutative();

    /** Whether the order of its operands does not matter. */
    boolean isCommutative();

    /** Sets each element of {@code right} to {@code left op right}, on this thread and without a message. */
    <B extends A> void reduce(Buf<B> left, Buf<B> right);
}
