package io.jmpi.bench.compare;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RowTest {
    private static List<String> flattering(int ranks, boolean tcp) {
        return Stream.of("latency-8", "burst-8", "ssend-8", "allreduce-8", "halo-512")
                .filter(name -> new Row(name).flatters(ranks, tcp))
                .toList();
    }

    @Test
    void rowsFlatterWhereRanksSleepOrMessagesSharePackets() {
        assertEquals(List.of(), flattering(2, false));
        assertEquals(List.of("burst-8"), flattering(2, true));
        assertEquals(List.of("latency-8", "burst-8", "ssend-8"), flattering(3, false));
    }
}
