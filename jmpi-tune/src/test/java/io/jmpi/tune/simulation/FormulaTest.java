package io.jmpi.tune.simulation;

import static io.jmpi.tune.simulation.Networks.BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.schedule.Collective;
import io.jmpi.core.settings.Settings;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The real broadcasts on one switch, against their cost formulas. */
class FormulaTest {
    private static final double HOP = 10e-6;

    /** The start-up of a message that needs no handshake, over the two hops of a switch. */
    private static final double EAGER = 2 * HOP;

    private static final double HANDSHAKEN = 3 * EAGER;
    private static final long LONG = 24 << 20;

    private static double bcast(String algorithm, int ranks, long bytes, long pieces, double hop) {
        Network network = Networks.network("fattree:" + ranks + ",1", false, hop);
        Mapping mapping = Mapping.block(network.topology(), ranks);
        Settings settings = new Settings(
                Map.of("jmpi.collective.bcast", algorithm, "jmpi.collective.piece", Long.toString(bytes / pieces)),
                Map.of());
        return new PlannedCollective(settings, Collective.BCAST, bytes, mapping.hosts(network))
                .simulate(network, mapping)
                .seconds();
    }

    private static int lg(int ranks) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(ranks - 1);
    }

    private static void assertWithin(double share, double formula, double simulated) {
        assertEquals(formula, simulated, share * formula);
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8, 12, 32})
    void binomialTree(int p) {
        assertWithin(0.001, lg(p) * (HANDSHAKEN + BYTE * LONG), bcast("binomial", p, LONG, 1, HOP));
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8, 32})
    void binomialTreeWhereLatencyRules(int p) {
        assertWithin(0.001, lg(p) * (EAGER + BYTE), bcast("binomial", p, 1, 1, HOP));
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8, 12, 32})
    void scatterAndRingAllgather(int p) {
        double formula = (lg(p) + p - 1) * HANDSHAKEN + 2 * BYTE * LONG * (p - 1) / p;
        assertWithin(0.005, formula, bcast("scatter-allgather", p, LONG, 1, HOP));
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8, 12, 32})
    void chainWithFreeHandshakes(int p) {
        assertWithin(1e-9, (p - 2 + 24) * BYTE * LONG / 24, bcast("chain", p, LONG, 24, 0));
    }

    /** Two pieces are in flight, so only the first one's handshakes show. */
    @ParameterizedTest
    @ValueSource(ints = {4, 8, 12, 32})
    void chain(int p) {
        double formula = (p - 2 + 24) * (HANDSHAKEN + BYTE * LONG / 24);
        double simulated = bcast("chain", p, LONG, 24, HOP);
        assertWithin(0.05, formula, simulated);
        assertWithin(1e-9, formula - 23 * HANDSHAKEN, simulated);
    }

    /** A hop costs a handshake, and then the passage of the first piece. */
    @ParameterizedTest
    @ValueSource(ints = {4, 8, 12, 32})
    void circuit(int p) {
        int pieces = 768;
        double perHop = HANDSHAKEN + EAGER + BYTE * LONG / pieces;
        double simulated = bcast("circuit", p, LONG, pieces, HOP);
        assertWithin(0.005, (p - 2) * perHop + BYTE * LONG, simulated);
        assertTrue(simulated < bcast("chain", p, LONG, pieces, HOP));
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 8, 12, 32})
    void circulant(int p) {
        double formula = (lg(p) - 1 + 24) * (HANDSHAKEN + BYTE * LONG / 24);
        assertWithin(0.005, formula, bcast("circulant", p, LONG, 24, HOP));
    }
}
