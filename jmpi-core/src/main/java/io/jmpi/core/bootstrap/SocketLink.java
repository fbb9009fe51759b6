package io.jmpi.core.bootstrap;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.concurrent.locks.LockSupport;

/** A link over a socket of our own. The channel is non-blocking, because an interrupt closes a blocking one. */
final class SocketLink implements Link {
    private static final long FULL_SOCKET_PAUSE_NANOS = 1_000_000;

    private final SocketChannel channel;
    private final Selector readable;

    private SocketLink(SocketChannel channel) throws IOException {
        this.channel = channel;
        channel.configureBlocking(false);
        readable = Selector.open();
        channel.register(readable, SelectionKey.OP_READ);
    }

    static Link connect(SocketAddress address) throws IOException {
        boolean interrupted = Thread.interrupted();
        try {
            return new SocketLink(SocketChannel.open(address));
        } finally {
            restore(interrupted);
        }
    }

    @Override
    public int read(byte[] into) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(into);
        boolean interrupted = false;
        try {
            int count;
            while ((count = channel.read(buffer)) == 0) {
                interrupted |= Thread.interrupted();
                readable.select();
                readable.selectedKeys().clear();
            }
            return count;
        } finally {
            restore(interrupted);
        }
    }

    @Override
    public int readNow(byte[] into) throws IOException {
        return channel.read(ByteBuffer.wrap(into));
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(bytes);
        while (buffer.hasRemaining()) {
            if (channel.write(buffer) == 0) {
                LockSupport.parkNanos(FULL_SOCKET_PAUSE_NANOS);
            }
        }
    }

    @Override
    public void close() throws IOException {
        readable.close();
        channel.close();
    }

    private static void restore(boolean interrupted) {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
