package io.jmpi.spi;

import io.jmpi.MpiSession;
import io.jmpi.RankBody;
import java.util.Map;

/** The runtime behind {@link io.jmpi.Mpi}, which documents these methods. */
public interface MpiProvider {
    void run(RankBody body);

    MpiSession init();

    void runThreads(int ranks, Map<String, String> settings, RankBody body);
}
