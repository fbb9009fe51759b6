package io.jmpi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator between two disjoint groups, from {@link Comm#intercomm}. {@link #rank()}, {@link #size()} and {@link
 * #group()} describe the caller's own group. Every source, destination, root and block refers to the remote one.
 *
 * <p>All ranks of both groups call a collective, and each group gets the other's data. Where there is a root, it passes
 * {@link #ROOT}, the rest of its group {@link #PROC_NULL}, and the other group the root's rank. A buffer that a rank does
 * not use is ignored. The blocks of {@code reduceScatterv} are the exception: there is one for each local rank.
 *
 * <p>Scans, in-place collectives, collectives that infer counts, and the calls that need a single group throw {@link
 * MpiException}. Use them on the result of {@link #merge}.
 */
public interface Intercomm extends Comm {
    /** As a root: the caller is the root. */
    int ROOT = -4;

    /** The number of remote ranks. */
    int remoteSize();

    /** The remote ranks as a group. */
    Group remoteGroup();

    /**
     * Collective: one communicator of both groups. A group's ranks all pass the same value, and the group that passes
     * false comes first. If both pass the same, it is the one whose rank 0 is lower in the world.
     */
    Comm merge(boolean high);

    @Override
    Intercomm dup();

    @Override
    Intercomm dup(Map<String, String> info);

    /** Collective: joins the ranks of one colour on both sides. Null where either side has none. */
    @Override
    @Nullable
    Intercomm split(int color, int key);

    /** Collective: each side passes one subset of its own group. Null outside it, or if either subset is empty. */
    @Override
    @Nullable
    Intercomm create(Group group);

    /** Returns the combined values of the remote ranks. */
    @Override
    @SuppressWarnings("unchecked") // the runtime checks the operator against the type
    default int allreduce(int value, Op<?> op) {
        int[] result = new int[1];
        allreduce(Buf.of(new int[] {value}), Buf.of(result), (Op<int[]>) op);
        return result[0];
    }

    /** Returns the combined values of the remote ranks. */
    @Override
    @SuppressWarnings("unchecked") // the runtime checks the operator against the type
    default long allreduce(long value, Op<?> op) {
        long[] result = new long[1];
        allreduce(Buf.of(new long[] {value}), Buf.of(result), (Op<long[]>) op);
        return result[0];
    }

    /** Returns the combined values of the remote ranks. */
    @Override
    @SuppressWarnings("unchecked") // the runtime checks the operator against the type
    default float allreduce(float value, Op<?> op) {
        float[] result = new float[1];
        allreduce(Buf.of(new float[] {value}), Buf.of(result), (Op<float[]>) op);
        return result[0];
    }

    /** Returns the combined values of the remote ranks. */
    @Override
    @SuppressWarnings("unchecked") // the runtime checks the operator against the type
    default double allreduce(double value, Op<?> op) {
        double[] result = new double[1];
        allreduce(Buf.of(new double[] {value}), Buf.of(result), (Op<double[]>) op);
        return result[0];
    }

    /** Returns the combined values of the remote ranks. */
    @Override
    @SuppressWarnings("unchecked") // the runtime checks the operator against the type
    default boolean allreduce(boolean value, Op<?> op) {
        boolean[] result = new boolean[1];
        allreduce(Buf.of(new boolean[] {value}), Buf.of(result), (Op<boolean[]>) op);
        return result[0];
    }
}
