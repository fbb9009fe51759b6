package io.jmpi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.jmpi.fabric.bindings.C;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;

/**
 * Keeps the connections of the provider {@code sockets} from stalling. That provider only peeks at a header until all of it
 * has come. The first bytes of one can be the last of a block that fills a default receive buffer. Linux frees a block only once
 * all of it is read, so the rest of the header never gets in. A buffer that is larger than any block prevents that, and ends it.
 *
 * <p>The provider shows no descriptors, and sizes only the sockets that it accepts. So they are found by their addresses.
 */
final class ProviderSockets {
    /** A block has up to 45 parts of 32 KiB. */
    private static final int BUFFER_BYTES = 2 << 20;

    private final Set<ByteBuffer> peers = new HashSet<>();
    private final ByteBuffer own;
    private final MemorySegment address;
    private final MemorySegment length;
    private final MemorySegment value;

    /** An endpoint's name is the {@code sockaddr} at which it listens. */
    ProviderSockets(Domain domain, byte[] ownName) {
        own = ByteBuffer.wrap(ownName);
        address = domain.allocate(ownName.length);
        length = domain.allocate(Integer.BYTES);
        value = domain.allocate(Integer.BYTES);
    }

    void addPeer(byte[] name) {
        peers.add(ByteBuffer.wrap(name));
    }

    /** The provider connects and accepts unseen, so this must be repeated. */
    void enlargeBuffers() {
        for (String entry : KernelFiles.HOST.list("proc/self/fd")) {
            int descriptor = Integer.parseInt(entry);
            if (hasSmallBuffer(descriptor) && isProviders(descriptor)) {
                // The buffer grows to hold the mark, and stays so. SO_RCVBUF is capped at 208 KiB on many hosts.
                setLowWaterMark(descriptor, BUFFER_BYTES);
                setLowWaterMark(descriptor, 1);
            }
        }
    }

    private boolean hasSmallBuffer(int descriptor) {
        return C.getsockopt(descriptor, C.SOL_SOCKET(), C.SO_RCVBUF(), value, lengthOf(value)) == 0
                && value.get(JAVA_INT, 0) < BUFFER_BYTES;
    }

    private boolean isProviders(int descriptor) {
        return (C.getsockname(descriptor, address, lengthOf(address)) == 0 && own.equals(address.asByteBuffer()))
                || (C.getpeername(descriptor, address, lengthOf(address)) == 0
                        && peers.contains(address.asByteBuffer()));
    }

    private void setLowWaterMark(int descriptor, int bytes) {
        value.set(JAVA_INT, 0, bytes);
        C.setsockopt(descriptor, C.SOL_SOCKET(), C.SO_RCVLOWAT(), value, Integer.BYTES);
    }

    private MemorySegment lengthOf(MemorySegment result) {
        length.set(JAVA_INT, 0, (int) result.byteSize());
        return length;
    }
}
