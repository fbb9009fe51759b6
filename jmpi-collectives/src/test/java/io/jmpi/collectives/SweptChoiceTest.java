package io.jmpi.collectives;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import io.jmpi.core.schedule.Hosts;
import java.util.Arrays;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SweptChoiceTest {
    private static Hosts layout(int hosts, int perHost, boolean rdma) {
        return new Hosts(
                IntStream.range(0, hosts * perHost).map(rank -> rank / perHost).toArray(), false, rdma);
    }

    private static Call call(Collective collective, Hosts hosts, long count, boolean commutative, Extents blocks) {
        return new Call(collective, 0, hosts, 0, count, 1, false, commutative, true, null, blocks, null);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyLayoutHasAnAlgorithmForEverySweptOperation(boolean rdma) {
        List<MatchResult> layouts = Pattern.compile("(\\d+)x(\\d+)")
                .matcher(SweptTable.LAYOUTS)
                .results()
                .toList();
        assertTrue(layouts.size() > 100);
        for (MatchResult name : layouts) {
            Hosts hosts = layout(Integer.parseInt(name.group(1)), Integer.parseInt(name.group(2)), rdma);
            for (Collective collective : Collective.values()) {
                if (!SweptTable.ethernet(collective).isEmpty()) {
                    String chosen = SweptChoice.of(call(collective, hosts, 4096, true, null));
                    assertTrue(
                            Catalogue.names(collective).contains(chosen),
                            collective + " on " + name.group() + ": " + chosen);
                }
            }
        }
    }

    @Test
    void oneLongBlockIsLeftToTheRules() {
        Hosts hosts = layout(16, 16, false);
        long[] counts = new long[hosts.ranks()];
        Arrays.fill(counts, 2048);
        assertNotNull(SweptChoice.of(call(Collective.ALLGATHERV, hosts, 0, true, Extents.packed(counts.clone()))));
        counts[3] = 512 << 10;
        assertNull(SweptChoice.of(call(Collective.ALLGATHERV, hosts, 0, true, Extents.packed(counts))));
    }

    @Test
    void aRingIsOnlyForCommutativeOperators() {
        Hosts hosts = layout(8, 1, false);
        assertEquals("ring", Selection.choose(call(Collective.ALLREDUCE, hosts, 8 << 20, true, null)));
        assertNotEquals("ring", Selection.choose(call(Collective.ALLREDUCE, hosts, 8 << 20, false, null)));
    }
}
