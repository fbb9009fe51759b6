package io.jmpi.launch.pmi;

import java.util.function.Consumer;

/** Takes the requests of ranks that a {@link PmiServer} has admitted: it answers them, or relays them. */
public interface PmiHandler {
    /** Never waits for another rank, so that an abort is heard while a barrier is outstanding. */
    void request(int rank, String line, Consumer<String> reply);

    void failed(String cause);

    /** For the ranks that listen for deaths. */
    DeathFeed deaths();

    /** For {@code jmpi status}: the job's id and summary, or else what its ranks do. Empty from a relay. */
    default String describe(boolean ranks) throws InterruptedException {
        return "";
    }
}
