package io.jmpi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import io.jmpi.fabric.bindings.C;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Keeps the connections of the provider {@code sockets} from stalling. That provider only peeks at a header until all of it
 * has come. The first bytes of one can be the last of a block that fills a default receive buffer. Linux frees a block only once
 * all of it is read, so the rest of the header never gets in. A buffer that is larger than any block prevents that, and ends it.
 *
 * <p>{@code FI_SOCKETS_MAX_BUF_SZ} sizes only accepted sockets. The provider shows no descriptors, so its sockets are
 * found by address.
 */
final class ProviderSockets {
    /** A block has up to 45 parts of 32 KiB. */
    private static final int BUFFER_BYTES = 2 << 20;

    /** A search tries every descriptor of the process. A new connection may stall until the next. */
    private static final long SEARCH_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final int NO_DESCRIPTOR = -1;

    private final Set<ByteBuffer> peers = new HashSet<>();
    private final ByteBuffer own;
    private final MemorySegment address;
    private final MemorySegment length;
    private final MemorySegment value;
    private long nextSearch = System.nanoTime();

    /** An endpoint's name is the {@code sockaddr} at which it listens. */
    ProviderSockets(Domain domain, byte[] ownName) {
        own = ByteBuffer.wrap(ownName);
        address = domain.allocate(ownName.length);
        length = domain.allocate(Integer.BYTES);
        value = domain.allocate(Integer.BYTES);
        // Links the calls now. On a tick, a full heap could break them for good.
        var _ = hasSmallBuffer(NO_DESCRIPTOR);
        var _ = isProvidersConnection(NO_DESCRIPTOR);
        var _ = isAtOwnAddress(NO_DESCRIPTOR);
        setLowWaterMark(NO_DESCRIPTOR, 1);
    }

    void addPeer(byte[] name) {
        peers.add(ByteBuffer.wrap(name));
    }

    /** The provider connects and accepts unseen, so this must be repeated. */
    void enlargeBuffersIfDue() {
        long now = System.nanoTime();
        if (now - nextSearch < 0) {
            return;
        }
        nextSearch = now + SEARCH_NANOS;
        try {
            for (String entry : KernelFiles.HOST.list("proc/self/fd")) {
                int descriptor = Integer.parseInt(entry);
                if (hasSmallBuffer(descriptor) && isProvidersConnection(descriptor)) {
                    enlargeBuffer(descriptor);
                }
            }
        } catch (OutOfMemoryError _) {
            // The rank need not fail: the next search makes up for this one.
        }
    }

    private boolean hasSmallBuffer(int descriptor) {
        return C.getsockopt(descriptor, C.SOL_SOCKET(), C.SO_RCVBUF(), value, lengthOf(value)) == 0
                && value.get(JAVA_INT, 0) < BUFFER_BYTES;
    }

    /** Not its listener: a connection that arrives while that has the mark would keep the mark. */
    private boolean isProvidersConnection(int descriptor) {
        return C.getpeername(descriptor, address, lengthOf(address)) == 0
                && (peers.contains(address.asByteBuffer()) || isAtOwnAddress(descriptor));
    }

    private boolean isAtOwnAddress(int descriptor) {
        return C.getsockname(descriptor, address, lengthOf(address)) == 0 && own.equals(address.asByteBuffer());
    }

    /** The buffer grows to hold the mark, and stays so. SO_RCVBUF is capped at 208 KiB on many hosts. */
    private void enlargeBuffer(int descriptor) {
        try {
            setLowWaterMark(descriptor, BUFFER_BYTES);
        } finally {
            setLowWaterMark(descriptor, 1);
        }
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
