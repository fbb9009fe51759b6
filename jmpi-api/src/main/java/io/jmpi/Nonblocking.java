package io.jmpi;

/** Operations that start at once and return without waiting, from {@link Comm#nonblocking()}. */
public interface Nonblocking extends Operations<Request> {
    /** See {@link Comm#allreduce(int, Op)}. */
    Pending<Integer> allreduce(int value, Op<?> op);

    /** See {@link Comm#allreduce(long, Op)}. */
    Pending<Long> allreduce(long value, Op<?> op);

    /** See {@link Comm#allreduce(float, Op)}. */
    Pending<Float> allreduce(float value, Op<?> op);

    /** See {@link Comm#allreduce(double, Op)}. */
    Pending<Double> allreduce(double value, Op<?> op);

    /** See {@link Comm#allreduce(boolean, Op)}. */
    Pending<Boolean> allreduce(boolean value, Op<?> op);
}
