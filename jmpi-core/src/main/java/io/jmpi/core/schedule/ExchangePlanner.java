package io.jmpi.core.schedule;

import java.util.List;

/**
 * Plans the collectives from some ranks to some others. OUTPUT has a block of {@code count} elements for each sender, at
 * the receivers only. Immutable.
 */
public interface ExchangePlanner {
    /** In the order of their blocks. */
    List<Integer> senders();

    /** In the order of their blocks. */
    List<Integer> receivers();

    /** Equal on ranks whose schedules fit together, in any JVM. */
    long fingerprint();

    /** A sender's INPUT has a block for each receiver. Throws {@link io.jmpi.MpiException} if it only broadcasts. */
    Schedule scatter(int rank, long count);

    /** A sender's INPUT is one block. */
    Schedule bcast(int rank, long count);
}
