package io.jmpi.fabric;

import io.jmpi.fabric.join.Sockets;
import java.io.IOException;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes connections, and hands those that prove their key to their peer's link. The rest are closed. */
final class TcpAcceptor {
    /** The room for strangers, beside some for each peer, which may dial several addresses. */
    static final int SPARE_CALLERS = 128;

    private static final int CALLERS_FOR_EACH_PEER = 4;

    private final TcpWire wire;
    private final List<ServerSocketChannel> listeners = new ArrayList<>();
    private final ArrayDeque<Caller> callers = new ArrayDeque<>();

    /** How many were closed for a wrong greeting or proof, or for none. */
    long refused;

    TcpAcceptor(TcpWire wire) {
        this.wire = wire;
    }

    /** It takes over the listener. */
    void add(ServerSocketChannel listener) {
        listeners.add(listener);
    }

    boolean isBusy() {
        return !callers.isEmpty();
    }

    /** Takes fewer than it may keep, so that each is heard once before it can be closed. */
    void accept(ServerSocketChannel listener, long now) {
        for (int i = 0; i < SPARE_CALLERS / 4; i++) {
            SocketChannel channel;
            try {
                channel = listener.accept();
            } catch (IOException e) {
                wire.onNoSocket(e);
                dropOne();
                return;
            }
            if (channel == null) {
                return;
            }
            if (callers.size() >= SPARE_CALLERS + CALLERS_FOR_EACH_PEER * wire.circle.size()) {
                dropOne();
            }
            Caller caller = new Caller(new TcpHandshake(channel, wire.circle, now));
            try {
                caller.handshake.configure();
                callers.addLast(caller);
            } catch (IOException e) {
                refuse(caller);
            }
        }
    }

    /** The oldest that has not greeted as a rank does, or else the oldest. So silent strangers cannot shut peers out. */
    private void dropOne() {
        Caller victim = callers.stream()
                .filter(caller -> caller.link == null)
                .findFirst()
                .orElse(callers.peekFirst());
        if (victim != null) {
            callers.remove(victim);
            refuse(victim);
        }
    }

    /** Returns how many connections it has made. */
    int advance(long now) {
        int made = 0;
        for (int left = callers.size(); left > 0; left--) {
            Caller caller = callers.removeFirst();
            try {
                if (caller.advance(now)) {
                    made++;
                } else {
                    callers.addLast(caller);
                }
            } catch (IOException e) {
                refuse(caller);
            }
        }
        return made;
    }

    private void refuse(Caller caller) {
        refused += caller.isPeer ? 0 : 1;
        Sockets.discard(caller.handshake.channel);
    }

    void close() {
        for (Caller caller : callers) {
            Sockets.discard(caller.handshake.channel);
        }
        for (ServerSocketChannel listener : listeners) {
            Sockets.discard(listener);
        }
    }

    private final class Caller {
        final TcpHandshake handshake;
        boolean isPeer;

        private @Nullable TcpLink link;
        private int connectionsAtHello;

        Caller(TcpHandshake handshake) {
            this.handshake = handshake;
        }

        boolean advance(long now) throws IOException {
            handshake.requireInTime(now);
            if (link == null) {
                int from = handshake.takeHello();
                if (from < 0) {
                    return false;
                }
                link = wire.link(from);
                connectionsAtHello = link.connections;
                handshake.sendChallenge();
            }
            long received = handshake.takeProof();
            if (received < 0) {
                return false;
            }
            isPeer = true;
            if (link.failure != 0) {
                throw new IOException("the peer has been given up");
            }
            // If both have dialled and proved, one end's connection wins. The other may be heard only afterwards.
            if (link.connections != connectionsAtHello || (link.isProving() && wire.circle.precedes(link.rank))) {
                throw new IOException("the peers have another connection");
            }
            link.disconnect(); // the peer knows of a break that this rank has not seen
            handshake.sendProof(link.received());
            link.adopt(handshake.channel, received);
            return true;
        }
    }
}
