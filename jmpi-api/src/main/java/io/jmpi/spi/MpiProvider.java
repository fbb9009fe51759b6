package io.jmpi.spi;

import io.jmpi.MpiSession;
import io.jmpi.RankBody;
import io.jmpi.Rendezvous;
import java.util.Map;

/** The runtime behind {@link io.jmpi.Mpi}, which documents these methods. */
public interface MpiProvider {
    void run(RankBody body);

    MpiSession init(Map<String, String> settings);

    MpiSession join(int rank, Rendezvous rendezvous, Map<String, String> settings);

    void runThreads(int ranks, Map<String, String> settings, RankBody body);
}
