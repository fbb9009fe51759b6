package io.jmpi.core.bootstrap;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A rank's line to whatever started it: its place in the job, and a store through which ranks find each other. Any
 * thread may call. Failures are {@link io.jmpi.MpiException}s.
 */
public interface Bootstrap {
    int rank();

    int size();

    /** Whether a launcher started this process. */
    default boolean launched() {
        return true;
    }

    /** Publishes a value of any length. The name is at most 24 letters and digits, and each rank uses it once. */
    void put(String name, byte[] value);

    /** Waits for all ranks. What they put before it can be read after it. */
    void fence();

    /** The ranks that were dead when the last fence ended without them. All ranks of that fence get the same. */
    default BitSet dead() {
        return new BitSet();
    }

    /** What a rank put under the name before an earlier fence. May be called at any time until {@link #finish}. */
    byte[] get(int rank, String name);

    /** Tells the launcher that this rank is done with the job. Waits for no other rank. */
    void finish();

    /** Asks the launcher to end the job, even while another thread is in a call here. The caller then halts. */
    void abort(int exitCode);

    /**
     * For a rank that has failed because a peer is gone, also after {@link #finish}. Under jmpiexec it waits until every
     * rank that might still report the first cause has ended well.
     */
    default void awaitTurnToFail() {}

    /** Null unless the launcher is jmpiexec. */
    default @Nullable StatusLine statusLine() {
        return null;
    }

    /** Null unless the launcher is jmpiexec. */
    default @Nullable JobControl control() {
        return null;
    }
}
