package io.jmpi.core.tuning;

/** The collective calls that tuning adds to those of a communicator. */
public interface Agreeing {
    void barrier();

    /** Replaces each value with the largest that a rank has in its place. */
    void maximize(long[] values);
}
