package io.jmpi.launch.pmi;

import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The lines of one rank's socket. One thread reads, and any may reply. */
final class PmiConnection implements Consumer<String>, AutoCloseable {
    /** Room for the longest name, key and value together. */
    private static final int MAX_LINE = 4096;

    private final SocketChannel channel;
    private final ByteBuffer input = ByteBuffer.allocate(MAX_LINE).flip();

    PmiConnection(SocketChannel channel) {
        this.channel = channel;
    }

    /** The next request, or null when the rank has gone. */
    @Nullable
    String read() throws ProtocolException {
        do {
            for (int end = input.position(); end < input.limit(); end++) {
                if (input.get(end) == '\n') {
                    int start = input.position();
                    input.position(end + 1);
                    return new String(input.array(), start, end - start, StandardCharsets.ISO_8859_1);
                }
            }
            if (input.remaining() == MAX_LINE) {
                throw new ProtocolException("a line is longer than " + MAX_LINE + " bytes");
            }
        } while (fill());
        return null;
    }

    /** Sends a reply. */
    @Override
    public synchronized void accept(String line) {
        ByteBuffer bytes = ByteBuffer.wrap((line + "\n").getBytes(StandardCharsets.ISO_8859_1));
        try {
            while (bytes.hasRemaining()) {
                channel.write(bytes);
            }
        } catch (IOException e) {
            // The rank has gone, and its exit says why.
        }
    }

    @Override
    public void close() {
        try {
            channel.close();
        } catch (IOException e) {
            // Nothing more will be read or written.
        }
    }

    private boolean fill() {
        try {
            return channel.read(input.compact()) >= 0;
        } catch (IOException e) {
            return false;
        } finally {
            input.flip();
        }
    }
}
