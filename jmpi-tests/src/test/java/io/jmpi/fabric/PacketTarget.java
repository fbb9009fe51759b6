package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;

/** Whatever passes as a packet can be walked as the inbox walks it, without leaving the bytes that arrived. */
public final class PacketTarget {
    /** Reads "kkkkkkkk" in either byte order. */
    private static final long JOB_KEY = 0x6b6b_6b6b_6b6b_6b6bL;

    private static final int RANKS = 4;

    private PacketTarget() {}

    public static boolean accepts(byte[] input) {
        Packet packet = new Packet(MemorySegment.ofArray(input), false);
        if (!packet.accept(input.length, JOB_KEY, RANKS)) {
            return false;
        }
        assertTrue(packet.source >= 0 && packet.source < RANKS, "source");
        assertTrue(packet.type >= Packet.DATA && packet.type <= Packet.FAREWELL, "type");
        assertEquals(packet.type == Packet.DATA, input.length > Packet.HEADER_BYTES, "only data has frames");
        int frame = Packet.HEADER_BYTES;
        while (frame != input.length) {
            int next = packet.readFrame(frame);
            assertTrue(
                    packet.payloadBytes >= 0 && packet.payloadBytes <= input.length - frame - Packet.FRAME_BYTES,
                    "payload");
            assertTrue(packet.kind >= 1 && packet.kind <= Packet.OWN_KIND, "kind");
            frame = next;
        }
        assertFalse(packet.accept(input.length, JOB_KEY + 1, RANKS), "another job takes it too");
        return true;
    }
}
