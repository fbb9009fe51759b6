package io.jmpi.tune.unit;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A broadcast from node 0 along a chain of message units, cycle by cycle.
 *
 * @param order the nodes along the chain
 * @param busyCycles by node, for how long earlier work occupies it
 */
public record Chain(List<Integer> order, Map<Integer, Integer> busyCycles) {
    /**
     * How a broadcast ended.
     *
     * @param cycles until every node had the message
     * @param freeNodeCycles until every node that was not busy had it
     * @param memories what each node holds, along the chain
     */
    public record Outcome(long cycles, long freeNodeCycles, List<byte[]> memories) {}

    public static Chain inOrder(int nodes, Map<Integer, Integer> busyCycles) {
        return new Chain(IntStream.range(0, nodes).boxed().toList(), busyCycles);
    }

    /** The same nodes after the root, the one that is busy for longest at the end. */
    public Chain withBusyLast() {
        Stream<Integer> rest =
                order.stream().skip(1).sorted(Comparator.comparingInt(node -> busyCycles.getOrDefault(node, 0)));
        return new Chain(Stream.concat(Stream.of(order.getFirst()), rest).toList(), busyCycles);
    }

    /** Bytes in which a lost, repeated or misplaced word shows. */
    public static byte[] message(int bytes) {
        byte[] message = new byte[bytes];
        new Random(bytes).nextBytes(message);
        return message;
    }

    /** One request goes down the chain and one ready comes back; then each node forwards words as they arrive. */
    public Outcome circuit(byte[] message) {
        return run(message, true, message.length);
    }

    /** Each pair of neighbours exchanges request and ready for each piece, which is a number of whole words. */
    public Outcome handshakes(byte[] message, int pieceBytes) {
        if (pieceBytes <= 0 || pieceBytes % Bus.WORD_BYTES != 0) {
            throw new IllegalArgumentException(
                    "a piece is a multiple of the bus's " + Bus.WORD_BYTES + " bytes, not " + pieceBytes);
        }
        return run(message, false, pieceBytes);
    }

    /** The piece size with which {@link #handshakes} is fastest when no node is busy. */
    public int bestPieceBytes(int bytes) {
        int words = Math.ceilDiv(bytes, Bus.WORD_BYTES);
        // All else is the same for any size: one piece's words at each forwarder, and each piece's start-up.
        Comparator<Integer> byCycles = Comparator.comparingLong(
                piece -> (order.size() - 2L) * piece + (long) Math.ceilDiv(words, piece) * Bus.START_UP_CYCLES);
        return Bus.WORD_BYTES
                * IntStream.rangeClosed(1, words).boxed().min(byCycles).orElseThrow();
    }

    private Outcome run(byte[] message, boolean circuit, int pieceBytes) {
        if (order.size() < 2 || message.length == 0) {
            throw new IllegalArgumentException("a chain broadcast needs two nodes and one byte");
        }
        Node[] nodes = order.stream()
                .map(node -> new Node(message.length, busyCycles.getOrDefault(node, 0)))
                .toArray(Node[]::new);
        Connection[] connections = new Connection[nodes.length - 1];
        Arrays.setAll(connections, at -> new Connection(nodes[at], nodes[at + 1], circuit, pieceBytes));
        Node root = nodes[0];
        Node last = nodes[nodes.length - 1];
        System.arraycopy(message, 0, root.memory, 0, message.length);
        root.nextHeldBytes = message.length;
        root.nextRequested = true;
        root.latch(0);
        last.nextRestIsReady = true;

        long cycle = 0;
        while (last.heldBytes < message.length) {
            for (Connection connection : connections) {
                connection.tick(cycle);
            }
            cycle++;
            for (Node node : nodes) {
                node.latch(cycle);
            }
        }
        return verifiedOutcome(nodes, message);
    }

    private Outcome verifiedOutcome(Node[] nodes, byte[] message) {
        long freeNodeCycles = 0;
        for (int at = 0; at < nodes.length; at++) {
            int wrong = Arrays.mismatch(nodes[at].memory, message);
            if (wrong >= 0) {
                throw new IllegalStateException("node " + order.get(at) + " has a wrong byte at " + wrong);
            }
            if (nodes[at].freeAt == 0) {
                freeNodeCycles = Math.max(freeNodeCycles, nodes[at].completeAt);
            }
        }
        List<byte[]> memories = Arrays.stream(nodes).map(node -> node.memory).toList();
        return new Outcome(nodes[nodes.length - 1].completeAt, freeNodeCycles, memories);
    }
}
