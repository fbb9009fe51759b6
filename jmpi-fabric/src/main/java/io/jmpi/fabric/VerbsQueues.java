package io.jmpi.fabric;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/**
 * The sizes of rxm's queues over verbs, and the memory that they lock. The user's own variables come first.
 *
 * @param shared whether all connections take their receive buffers from one queue
 * @param receives the buffers of that queue, or else of each connection's
 * @param sends the length of each connection's send queue
 * @param universe the number of connections that the completion queue has room for
 */
record VerbsQueues(boolean shared, int receives, int sends, int universe) {
    private static final String SHARED = "FI_OFI_RXM_USE_SRX";
    private static final String RECEIVES = "FI_OFI_RXM_MSG_RX_SIZE";
    private static final String SENDS = "FI_OFI_RXM_MSG_TX_SIZE";
    private static final String UNIVERSE = "FI_UNIVERSE_SIZE";

    /** rxm makes and locks its buffers of 16 KiB in blocks, for sending and for receiving. */
    private static final int BLOCK_BUFFERS = 1024;

    private static final long BLOCK_BYTES = 17 << 20;

    /** Half a block. The rest takes the place of buffers that hold a packet for which jmpi has no receive posted yet. */
    private static final int SHARED_RECEIVES = BLOCK_BUFFERS / 2;

    private static final int OWN_RECEIVES = Packet.WINDOW / 2;
    private static final int SENDS_PER_PEER = 2 * Packet.WINDOW;

    /** libfabric reads the variable once, and a later job in this JVM may be larger. */
    private static final int LEAST_UNIVERSE = 256;

    /** jmpi's packets and staging buffers. */
    private static final long OWN_BYTES = (3 << 20) + Staging.MOST_BYTES;

    /** Hardware locks its queues too. These are ConnectX's sizes, with room for the bytes that rxm sends inline. */
    private static final int COMPLETION_BYTES = 64;

    private static final int SEND_BYTES = 512;

    static VerbsQueues plan(int ranks, VerbsLimits limits, Map<String, String> environment) {
        String wish = environment.get(SHARED);
        boolean shared = wish == null
                ? limits.sharedReceives() > 0
                : wish.toLowerCase(Locale.ROOT).matches("1|true|yes|on");
        int usual = shared && limits.sharedReceives() > 0
                ? Math.min(SHARED_RECEIVES, limits.sharedReceives())
                : shared ? SHARED_RECEIVES : OWN_RECEIVES;
        int receives = number(environment, RECEIVES, usual);
        int sends = number(environment, SENDS, SENDS_PER_PEER);
        int fitting = shared ? (limits.completions() - receives) / sends : limits.completions() / (receives + sends);
        int universe = Math.max(1, Math.min(Math.max(ranks, LEAST_UNIVERSE), fitting));
        return new VerbsQueues(shared, receives, sends, number(environment, UNIVERSE, universe));
    }

    private static int number(Map<String, String> environment, String name, int otherwise) {
        String value = environment.getOrDefault(name, "");
        return value.matches("[1-9]\\d{0,7}") ? Integer.parseInt(value) : otherwise;
    }

    /** rxm shares by default over tcp, which may yet be fallen back to, so that is never switched off. */
    Map<String, String> variables() {
        Map<String, String> variables = new HashMap<>(shared ? Map.of(SHARED, "1") : Map.of());
        variables.put(RECEIVES, Integer.toString(receives));
        variables.put(SENDS, Integer.toString(sends));
        variables.put(UNIVERSE, Integer.toString(universe));
        return variables;
    }

    long completions() {
        return shared ? receives + (long) sends * universe : (long) (receives + sends) * universe;
    }

    /** What a rank locks once it has a connection to each other. A program's own memory comes on top. */
    long lockedBytes(int ranks) {
        long peers = ranks - 1L;
        long buffers = (shared ? receives : receives * peers) + SHARED_RECEIVES;
        long blocks = Math.ceilDiv(buffers, BLOCK_BUFFERS) + 1;
        // Drivers round the completion queue up to a power of two.
        long queues = 2 * Long.highestOneBit(completions()) * COMPLETION_BYTES + peers * sends * SEND_BYTES;
        return blocks * BLOCK_BYTES + OWN_BYTES + queues;
    }
}
