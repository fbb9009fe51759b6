package io.jmpi.fabric.port;

import io.jmpi.fabric.join.Line;
import io.jmpi.fabric.join.Proofs;
import io.jmpi.fabric.join.Sockets;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** A caller's connection to one address of a port, until both ends have proved the secret as {@link Proofs} describes. No call waits. */
final class Attempt {
    final Line line;

    private final Proofs proofs;
    private final byte[] hello;
    private boolean connected;
    private byte @Nullable [] challenge;
    private String release = "";
    private boolean proving;

    Attempt(InetSocketAddress address, Selector selector, PortTerms terms, Proofs proofs) throws IOException {
        this.proofs = proofs;
        hello = terms.greeting(PortTerms.HELLO, proofs.newNonce());
        line = new Line(SocketChannel.open(), selector);
        try {
            line.key.interestOps(SelectionKey.OP_CONNECT);
            line.channel.connect(address);
        } catch (IOException | UnsupportedAddressTypeException e) {
            Sockets.discard(line.channel);
            throw e instanceof IOException failure ? failure : new IOException("this host has no IPv6", e);
        }
    }

    boolean isConnected() {
        return connected;
    }

    boolean isProving() {
        return proving;
    }

    /** The port's, once it has proved the secret. */
    String release() {
        return release;
    }

    /** Returns whether the port has proved the secret. It sends its own proof only if it may. */
    boolean advance(boolean mayProve) throws IOException {
        if (!connected) {
            if (!line.channel.finishConnect()) {
                return false;
            }
            connected = true;
            line.send(hello);
        }
        byte[] message = line.poll();
        if (message != null && challenge == null) {
            release = PortTerms.releaseIn(message, PortTerms.CHALLENGE);
            challenge = message;
        } else if (message != null && challenge != null) {
            if (!proving || !MessageDigest.isEqual(proofs.ofLeader(hello, challenge), message)) {
                throw new ProtocolException("another port listens there, or the name was changed");
            }
            return true;
        }
        if (challenge != null && mayProve && !proving) {
            proving = true;
            line.send(proofs.ofFollower(hello, challenge));
        }
        return false;
    }
}
