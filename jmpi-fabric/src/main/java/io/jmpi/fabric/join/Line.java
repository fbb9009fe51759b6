package io.jmpi.fabric.join;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.SocketException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** Messages over a connection, each after its length. No call waits. */
public final class Line {
    /** Until the other end has proved the key. */
    private static final int LONGEST_GREETING = 2 << 10;

    private static final int LONGEST_MESSAGE = 64 << 20;

    public final SocketChannel channel;
    public SelectionKey key;

    private final ByteBuffer header = ByteBuffer.allocate(Integer.BYTES);
    private final ArrayDeque<ByteBuffer> unsent = new ArrayDeque<>();
    private @Nullable ByteBuffer body;
    private long bytesRead;
    private boolean broken;
    private int longest = LONGEST_GREETING;

    /** It takes over the channel, also if it throws. */
    public Line(SocketChannel channel, Selector selector) throws IOException {
        this.channel = channel;
        try {
            channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
            key = channel.register(selector, SelectionKey.OP_READ);
        } catch (IOException e) {
            Sockets.discard(channel);
            throw e;
        }
    }

    /** Hands it to another thread's selector. */
    public void moveTo(Selector selector) throws IOException {
        SelectionKey old = key;
        key = channel.register(selector, old.interestOps());
        old.cancel();
    }

    /** It grows during a long message too. */
    public long bytesRead() {
        return bytesRead;
    }

    public void trust() {
        longest = LONGEST_MESSAGE;
    }

    /** The array must not change afterwards. */
    public void send(byte[] message) {
        unsent.addLast(ByteBuffer.allocate(Integer.BYTES).putInt(0, message.length));
        unsent.addLast(ByteBuffer.wrap(message));
        flush();
    }

    public boolean hasUnsent() {
        return !unsent.isEmpty();
    }

    private void flush() {
        try {
            for (ByteBuffer next; (next = unsent.peekFirst()) != null; unsent.removeFirst()) {
                channel.write(next);
                if (next.hasRemaining()) {
                    break;
                }
            }
        } catch (IOException _) {
            unsent.clear();
            broken = true; // a read finds the end, after the other side's last words
        }
        key.interestOps(SelectionKey.OP_READ | (hasUnsent() ? SelectionKey.OP_WRITE : 0));
    }

    /** The next message, if it is whole. Throws {@link EOFException} if the other end has closed the line. */
    public byte @Nullable [] poll() throws IOException {
        flush();
        if (body == null) {
            if (!fill(header)) {
                return null;
            }
            int length = header.clear().getInt(0);
            if (length < 0 || length > longest) {
                throw new ProtocolException("it is not a rank of jmpi");
            }
            body = ByteBuffer.allocate(length);
        }
        if (!fill(body)) {
            return null;
        }
        byte[] message = body.array();
        body = null;
        return message;
    }

    private boolean fill(ByteBuffer buffer) throws IOException {
        int read = buffer.hasRemaining() ? channel.read(buffer) : 0;
        if (read < 0) {
            throw broken
                    ? new SocketException("the connection was reset")
                    : new EOFException("it has closed the connection");
        }
        bytesRead += read;
        return !buffer.hasRemaining();
    }

    public void close() {
        Sockets.discard(channel);
    }
}
