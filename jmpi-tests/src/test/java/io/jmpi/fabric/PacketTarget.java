package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/** Whatever passes as a packet can be walked as the inbox walks it, without leaving the bytes that arrived. */
public final class PacketTarget {
    /** Reads "kkkkkkkk" in either byte order. */
    private static final long JOB_KEY = 0x6b6b_6b6b_6b6b_6b6bL;

    private static final int RANKS = 4;

    private PacketTarget() {}

    public static boolean accepts(byte[] input) {
        ByteBuffer packet = Packet.view(MemorySegment.ofArray(input));
        if (!Packet.isValid(packet, input.length, JOB_KEY, RANKS)) {
            return false;
        }
        assertFalse(Packet.isValid(packet, input.length, JOB_KEY + 1, RANKS), "another job takes it too");
        assertTrue(Packet.source(packet) >= 0 && Packet.source(packet) < RANKS, "source");
        assertTrue(Packet.type(packet) >= Packet.DATA && Packet.type(packet) <= Packet.FAREWELL, "type");
        assertEquals(Packet.type(packet) == Packet.DATA, input.length > Packet.HEADER_BYTES, "only data has frames");
        int frame = Packet.HEADER_BYTES;
        while (frame != input.length) {
            int bytes = Packet.payloadBytes(packet, frame);
            assertTrue(bytes >= 0 && bytes <= input.length - frame - Packet.FRAME_BYTES, "payload");
            assertTrue(Packet.kind(packet, frame) >= 1 && Packet.kind(packet, frame) <= 0xFFFF, "kind");
            frame += Packet.frameBytes(bytes);
        }
        return true;
    }
}
