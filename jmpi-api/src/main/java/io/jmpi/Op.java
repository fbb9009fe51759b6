package io.jmpi;

import io.jmpi.spi.PredefinedOp;

/**
 * An operator that a reduction applies element by element. {@code char} counts as an unsigned integer.
 *
 * @param <A> the array type that it works on; the predefined operators check the type when they are used
 */
public sealed interface Op<A> permits PredefinedOp {
    /** The sum of numbers; integers wrap round. */
    Op<Object> SUM = PredefinedOp.SUM;

    /** The product of numbers; integers wrap round. */
    Op<Object> PROD = PredefinedOp.PROD;

    /** The least number, as {@link Math#min}. */
    Op<Object> MIN = PredefinedOp.MIN;

    /** The greatest number, as {@link Math#max}. */
    Op<Object> MAX = PredefinedOp.MAX;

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
}
