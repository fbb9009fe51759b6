package io.jmpi.patterns;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.ByteBuffer;

/**
 * A sum of doubles with no rounding. Every finite double is a whole multiple of 2<sup>-1074</sup>, so the sum is an integer of some
 * 2,200 bits, which ranks can add in any order. It is kept in <em>limbs</em> of 32 bits, each in a long with room for carries.
 */
public final class ExactSum {
    private static final int FRACTION_BITS = 52;
    private static final long FRACTION = (1L << FRACTION_BITS) - 1;
    private static final int EXPONENTS = 2048;
    private static final int NOT_FINITE = EXPONENTS - 1;
    private static final long LIMB = 0xffff_ffffL;

    /** Enough for 2<sup>63</sup> of the greatest doubles. The counts of what is not finite follow them. */
    private static final int LIMBS = 69;

    private static final int NANS = LIMBS;
    private static final int POSITIVE_INFINITIES = LIMBS + 1;
    private static final int NEGATIVE_INFINITIES = LIMBS + 2;

    /** The values that are copied to an array at a time. */
    private static final int BLOCK = 1024;

    /** Below this, clearing and emptying the bins takes longer than adding each value to the limbs. */
    private static final int FEWEST_FOR_BINS = 1024;

    private final long[] limbs = new long[LIMBS + 3];

    private ExactSum() {}

    public static double of(Comm comm, Buf<double[]> mine) {
        BufView<?> view = (BufView<?>) mine;
        if (view.type().isComplex()) {
            throw new MpiException(
                    ErrorClass.TYPE, "exactSum takes real numbers; sum a strided view of each part instead");
        }
        ExactSum sum = new ExactSum();
        sum.addAll(new BufView<>(view.base(), view.offset(), view.bytes(), ElementType.DOUBLE));
        comm.allreduce(Buf.of(sum.limbs), Op.SUM);
        return sum.rounded();
    }

    private void addAll(BufView<double[]> values) {
        long count = values.count();
        // A bin has the significands of one sign and exponent, which add with no shift.
        long[] bins = new long[count < FEWEST_FOR_BINS ? 0 : 2 * EXPONENTS];
        long[] block = new long[(int) Math.min(count, BLOCK)];
        Buf<byte[]> blockBytes = Buf.of(MemorySegment.ofArray(block), Datatype.BYTE);
        for (long done = 0; done < count; done += BLOCK) {
            int length = (int) Math.min(BLOCK, count - done);
            values.slice(done, length).pack(blockBytes);
            if (bins.length > 0) {
                addToBins(block, length, bins);
            }
            if (bins.length == 0 || (bins[NOT_FINITE] | bins[EXPONENTS + NOT_FINITE]) != 0) {
                addSingly(block, length, bins);
            }
            if ((done & ((1 << 30) - 1)) == 0) {
                carry();
            }
        }
        for (int bin = 0; bin < bins.length; bin++) {
            if (bins[bin] != 0) {
                add(bin, bins[bin]);
            }
        }
        carry();
    }

    private void addToBins(long[] block, int length, long[] bins) {
        for (int i = 0; i < length; i++) {
            int bin = (int) (block[i] >>> FRACTION_BITS);
            long sum = bins[bin] + significand(block[i]);
            if (sum < 0) {
                add(bin, sum - 1); // the 1 stays, which shows that the bin has been used
                sum = 1;
            }
            bins[bin] = sum;
        }
    }

    /** Counts what is not finite. The rest is added too, unless the bins have it. */
    private void addSingly(long[] block, int length, long[] bins) {
        for (int i = 0; i < length; i++) {
            double value = Double.longBitsToDouble(block[i]);
            if (!Double.isFinite(value)) {
                limbs[Double.isNaN(value) ? NANS : value > 0 ? POSITIVE_INFINITIES : NEGATIVE_INFINITIES] = 1;
            } else if (bins.length == 0) {
                add((int) (block[i] >>> FRACTION_BITS), significand(block[i]));
            }
        }
    }

    /** With the leading 1 that all but the least exponent imply. */
    private static long significand(long bits) {
        long exponent = bits >>> FRACTION_BITS & NOT_FINITE;
        return (bits & FRACTION) | (exponent + NOT_FINITE) >>> 11 << FRACTION_BITS;
    }

    /** Adds an unsigned multiple of a bin's unit. */
    private void add(int bin, long multiple) {
        int position = Math.max(bin % EXPONENTS, 1) - 1;
        int limb = position / Integer.SIZE;
        int shift = position % Integer.SIZE;
        long sign = bin < EXPONENTS ? 1 : -1;
        long above = multiple >>> (Integer.SIZE - shift);
        limbs[limb] += sign * (multiple << shift & LIMB);
        limbs[limb + 1] += sign * (above & LIMB);
        limbs[limb + 2] += sign * (above >>> Integer.SIZE);
    }

    /** Leaves 32 bits in each limb, and the sign in the last. */
    private void carry() {
        for (int i = 0; i < LIMBS - 1; i++) {
            limbs[i + 1] += limbs[i] >> Integer.SIZE;
            limbs[i] &= LIMB;
        }
    }

    private double rounded() {
        if (limbs[NANS] > 0 || (limbs[POSITIVE_INFINITIES] > 0 && limbs[NEGATIVE_INFINITIES] > 0)) {
            return Double.NaN;
        } else if (limbs[POSITIVE_INFINITIES] > 0 || limbs[NEGATIVE_INFINITIES] > 0) {
            return limbs[POSITIVE_INFINITIES] > 0 ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
        }
        carry();
        ByteBuffer bytes = ByteBuffer.allocate(LIMBS * Integer.BYTES);
        for (int i = LIMBS - 1; i >= 0; i--) {
            bytes.putInt((int) limbs[i]);
        }
        BigInteger sum = new BigInteger(bytes.array());
        BigInteger size = sum.abs();
        // The lowest of 62 bits stands for all that are dropped, so the conversion rounds as the whole would, and only
        // once.
        int dropped = Math.max(0, size.bitLength() - 62);
        long kept = size.shiftRight(dropped).longValue() | (dropped > 0 && size.getLowestSetBit() < dropped ? 1 : 0);
        return Math.scalb((double) (sum.signum() * kept), dropped + Double.MIN_EXPONENT - FRACTION_BITS);
    }
}
