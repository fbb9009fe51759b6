package io.jmpi.launch.pmi;

import java.util.function.Consumer;

/** Takes the requests of ranks that a {@link PmiServer} has admitted: it answers them, or relays them. */
public interface PmiHandler {
    /** Never waits for another rank, so that an abort is heard while a barrier is outstanding. */
    void request(int rank, String line, Consumer<String> reply);

    void failed(String cause);
}
