package io.jmpi.collectives;

import io.jmpi.core.schedule.Hosts;
import java.util.stream.IntStream;

/** Ways to spread ranks over hosts. */
enum Layout {
    ONE_HOST,
    CROWDED_HOST,
    HOST_EACH,
    BLOCKS,
    INTERLEAVED,
    IRREGULAR;

    Hosts of(int ranks) {
        return new Hosts(IntStream.range(0, ranks).map(this::label).toArray(), this == CROWDED_HOST);
    }

    private int label(int rank) {
        return switch (this) {
            case ONE_HOST, CROWDED_HOST -> 0;
            case HOST_EACH -> rank;
            case BLOCKS -> rank / 3;
            case INTERLEAVED -> rank % 3;
            case IRREGULAR -> Integer.bitCount(rank * 11);
        };
    }
}
