package io.jmpi.fabric;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One end of a new connection, until both have proved their key. No call waits. The four messages, in network order:
 *
 * <pre>
 * hello      dialler    magic (8)  both ends, as {@link TcpCircle} names them (16)  nonce (8)
 * challenge  acceptor   magic (8)  nonce (8)
 * proof      dialler    received (8)  HMAC (32)
 * proof      acceptor   received (8)  HMAC (32)
 * </pre>
 *
 * <p>"Received" counts the bytes that earlier connections brought, so the peer goes on from there. An HMAC covers all that went
 * before it. The dialler proves first, so a stranger who connects gets nothing to guess the key from.
 */
final class TcpHandshake {
    /** Enough for a peer that seldom polls. A slower one is dialled again. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

    // "jmpi?" and "jmpi!", and the protocol's version. They differ, since a socket can connect to itself.
    private static final long HELLO = 0x6A6D_7069_3F00_0001L;
    private static final long CHALLENGE = 0x6A6D_7069_2100_0001L;

    private static final int HELLO_END = 32;
    private static final int CHALLENGE_END = HELLO_END + 16;
    private static final int PROOF_BYTES = Long.BYTES + JobKey.PROOF_BYTES;

    final SocketChannel channel;

    private final TcpCircle circle;
    private final long startedAt;
    private final ByteBuffer text = ByteBuffer.allocate(CHALLENGE_END + 2 * PROOF_BYTES);

    /** Known from the hello on. */
    private @Nullable JobKey key;

    /** The length of the whole messages in the text. */
    private int done;

    TcpHandshake(SocketChannel channel, TcpCircle circle, long now) {
        this.channel = channel;
        this.circle = circle;
        startedAt = now;
    }

    /** Comes first. */
    void configure() throws IOException {
        channel.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
    }

    void requireInTime(long now) throws IOException {
        if (now - startedAt > PATIENCE_NANOS) {
            throw new IOException("the handshake takes too long");
        }
    }

    boolean hasHello() {
        return done >= HELLO_END;
    }

    boolean hasChallenge() {
        return done >= CHALLENGE_END;
    }

    void sendHello(int peer) throws IOException {
        key = circle.keyFor(peer);
        circle.nameEnds(text.putLong(HELLO), peer);
        text.putLong(key().newNonce());
        send();
    }

    /** Returns the dialler's number, or -1 if it has not come yet. */
    int takeHello() throws IOException {
        if (!take(HELLO_END)) {
            return -1;
        }
        require(text.getLong(0) == HELLO);
        int from = circle.diallerOf(text.slice(Long.BYTES, TcpCircle.NAMES_BYTES));
        require(from >= 0);
        key = circle.keyFor(from);
        return from;
    }

    private JobKey key() {
        return Objects.requireNonNull(key);
    }

    void sendChallenge() throws IOException {
        text.putLong(CHALLENGE).putLong(key().newNonce());
        send();
    }

    boolean takeChallenge() throws IOException {
        boolean whole = take(CHALLENGE_END);
        require(!whole || text.getLong(HELLO_END) == CHALLENGE);
        return whole;
    }

    void sendProof(long received) throws IOException {
        text.putLong(received).put(key().proofOf(text.array(), text.position()));
        send();
    }

    /** Returns what the peer has received, or -1 if its proof has not come yet. */
    long takeProof() throws IOException {
        if (!take(done + PROOF_BYTES)) {
            return -1;
        }
        int signed = done - JobKey.PROOF_BYTES;
        require(MessageDigest.isEqual(
                key().proofOf(text.array(), signed), Arrays.copyOfRange(text.array(), signed, done)));
        long received = text.getLong(signed - Long.BYTES);
        require(received >= 0);
        return received;
    }

    /** It reads no byte past the message, since packets follow the last. */
    private boolean take(int end) throws IOException {
        if (channel.read(text.limit(end)) < 0) {
            throw new EOFException();
        }
        text.limit(text.capacity());
        done = text.position() == end ? end : done;
        return done == end;
    }

    private void send() throws IOException {
        ByteBuffer message = text.slice(done, text.position() - done);
        channel.write(message);
        require(!message.hasRemaining()); // a new socket has room for this much
        done = text.position();
    }

    private static void require(boolean sound) throws ProtocolException {
        if (!sound) {
            throw new ProtocolException();
        }
    }
}
