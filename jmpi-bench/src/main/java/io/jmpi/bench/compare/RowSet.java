package io.jmpi.bench.compare;

import java.util.List;
import java.util.stream.Stream;

/** The rows that one pair of programs measures, in Java and in C. */
public enum RowSet {
    USUAL(Yardstick.class, "yardstick.c", "-O2", """
        latency-8 latency-1024 latency-16384 latency-262144 latency-4194304 burst-8 barrier-0
        allreduce-8 allreduce-16384 allreduce-4194304 bcast-8 bcast-16384 bcast-4194304
        alltoall-16384 alltoall-4194304 overlap-send overlap-receive"""),
    /** -O3 vectorises the program's own operator, as the JIT does. */
    BREADTH(Breadth.class, "breadth.c", "-O3", """
        halo-512 halo-65536 shift-1048576 wildcard-8 probe-1024 ssend-8 stream-65536 reduce-8 reduce-1048576
        gather-2048 scatter-2048 allgather-2048 allgather-1048576 alltoallv-65536 reducescatter-262144
        iallreduce-8 floatmax-262144 ownop-16384 split-0 fenceput-512 fenceput-1048576"""),
    COLD(ColdSteps.class, "cold.c", "-O3", "cold-1000-steps cold-10000-steps cold-100000-steps cold-1000000-steps");

    final Class<?> mainClass;
    final String source;
    final String optimisation;
    private final String names;

    RowSet(Class<?> mainClass, String source, String optimisation, String names) {
        this.mainClass = mainClass;
        this.source = source;
        this.optimisation = optimisation;
        this.names = names;
    }

    public List<Row> rows() {
        return Stream.of(names.split("\\s+", -1)).map(Row::new).toList();
    }

    /** With more, the smallest alltoall or gather has no whole cache line for each rank. */
    public int mostRanks() {
        return this == BREADTH ? 32 : 256;
    }
}
