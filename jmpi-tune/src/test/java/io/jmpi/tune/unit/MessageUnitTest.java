package io.jmpi.tune.unit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The cycle-level model against the formulas of docs/message-unit.md. */
class MessageUnitTest {
    private static final int START_UP = 8;
    private static final int SET_UP_PER_HOP = 9;
    private static final int BYTES_PER_CYCLE = 4;
    private static final List<Integer> NODE_COUNTS = List.of(2, 3, 8, 32);

    @Test
    void everyNodeGetsEveryByte() {
        Chain busy = Chain.inOrder(6, Map.of(0, 5, 2, 90, 5, 40));
        for (Chain chain : List.of(Chain.inOrder(6, Map.of()), busy, busy.withBusyLast())) {
            for (int bytes : List.of(1, 4, 7, 64, 1001)) {
                byte[] message = Chain.message(bytes);
                for (Chain.Outcome outcome :
                        List.of(chain.circuit(message), chain.handshakes(message, 4), chain.handshakes(message, 48))) {
                    assertEquals(6, outcome.memories().size());
                    outcome.memories().forEach(memory -> assertArrayEquals(message, memory));
                }
            }
        }
    }

    @Test
    void handshakesTakeThePipelinesTime() {
        for (int nodes : NODE_COUNTS) {
            for (int pieces : List.of(1, 4, 256)) {
                int piece = 1024 / pieces;
                assertEquals(
                        (nodes - 2L + pieces) * (START_UP + piece / BYTES_PER_CYCLE),
                        Chain.inOrder(nodes, Map.of())
                                .handshakes(Chain.message(1024), piece)
                                .cycles());
            }
        }
    }

    @Test
    void theCircuitPaysForEachHopOnce() {
        for (int nodes : NODE_COUNTS) {
            for (int bytes : List.of(4, 1024)) {
                assertEquals(
                        SET_UP_PER_HOP * (nodes - 2L) + START_UP + bytes / BYTES_PER_CYCLE,
                        Chain.inOrder(nodes, Map.of())
                                .circuit(Chain.message(bytes))
                                .cycles());
            }
        }
    }

    @Test
    void noPieceSizeBeatsTheBest() {
        byte[] message = Chain.message(501);
        for (int nodes : NODE_COUNTS) {
            Chain chain = Chain.inOrder(nodes, Map.of());
            long fastest = IntStream.rangeClosed(1, 126)
                    .mapToLong(words -> chain.handshakes(message, 4 * words).cycles())
                    .min()
                    .orElseThrow();
            long cycles = chain.handshakes(message, chain.bestPieceBytes(501)).cycles();
            assertEquals(fastest, cycles);
            double ceiling = 1 + (double) START_UP / SET_UP_PER_HOP;
            assertTrue(cycles <= ceiling * chain.circuit(message).cycles() + START_UP);
        }
        // sqrt(a m / ((p - 2) b)) for 8,192 bytes on 18 nodes
        assertEquals(128, Chain.inOrder(18, Map.of()).bestPieceBytes(8192));
    }

    @Test
    void busyNodesGoLastAndHoldUpOnlyACircuit() {
        assertEquals(
                List.of(0, 2, 4, 3, 1),
                Chain.inOrder(5, Map.of(0, 99, 1, 50, 3, 20)).withBusyLast().order());
        byte[] message = Chain.message(1024);
        Chain inOrder = Chain.inOrder(8, Map.of(1, 1000));
        Chain busyLast = inOrder.withBusyLast();

        long perPiece = START_UP + 64 / BYTES_PER_CYCLE;
        assertEquals(
                6 * perPiece,
                inOrder.handshakes(message, 64).cycles()
                        - busyLast.handshakes(message, 64).cycles());
        assertEquals((5 + 16) * perPiece, busyLast.handshakes(message, 64).freeNodeCycles());

        // Only the request, at 3 cycles a hop, can go ahead.
        assertEquals(
                6 * 3,
                inOrder.circuit(message).cycles() - busyLast.circuit(message).cycles());
        assertTrue(busyLast.circuit(message).freeNodeCycles() > 1000);
    }
}
