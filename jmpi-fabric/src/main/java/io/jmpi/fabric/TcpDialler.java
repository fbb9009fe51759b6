package io.jmpi.fabric;

import io.jmpi.fabric.join.Sockets;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Dials one peer until there is a connection. It tries the peer's addresses in turn without giving up the earlier ones, so the
 * network is the first on which that rank of this job answers.
 */
final class TcpDialler {
    private static final long HEAD_START_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final long LONGEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(250);

    /** A firewall that resets connections may refuse new ones for a moment too. */
    private static final long REFUSAL_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    private final TcpWire wire;
    private final TcpLink link;
    private final List<Route> routes = new ArrayList<>();

    /** The one that has sent its proof. The others wait, or the two ends might settle on different connections. */
    private @Nullable Route proving;

    TcpDialler(TcpWire wire, TcpLink link, TcpAddress peer, long now) {
        this.wire = wire;
        this.link = link;
        // An address that this host has too is a bridge's, unless the peer is on this host.
        List<InetAddress> hosts = new ArrayList<>(peer.hosts());
        for (InetAddress host : peer.hosts()) {
            if (wire.hosts().contains(host) && hosts.remove(host)) {
                hosts.addLast(host);
            }
        }
        InetAddress reached = link.reached;
        if (reached != null && hosts.remove(reached)) {
            hosts.addFirst(reached);
        }
        for (InetAddress host : hosts) {
            routes.add(new Route(new InetSocketAddress(host, peer.port()), now + routes.size() * HEAD_START_NANOS));
        }
    }

    boolean isProving() {
        return proving != null;
    }

    /** Returns whether the link has got its connection. */
    boolean advance(long now) {
        for (Route route : routes) {
            try {
                if (route.advance(now)) {
                    return true;
                }
            } catch (IOException | UnsupportedAddressTypeException e) {
                route.onFailure(e instanceof ConnectException, now);
            }
        }
        return false;
    }

    /** Whether nothing listens any more where the peer was reached, or else at any of its addresses. */
    boolean findsNobody() {
        boolean everywhere = true;
        for (Route route : routes) {
            if (route.isVacant && route.address.getAddress().equals(link.reached)) {
                return true;
            }
            everywhere &= route.isVacant;
        }
        return everywhere;
    }

    void close() {
        for (Route route : routes) {
            route.hangUp();
        }
    }

    /** The attempts at one address. */
    private final class Route {
        final InetSocketAddress address;
        boolean isVacant;

        private @Nullable TcpHandshake handshake;
        private long attemptedAt;
        private long nextAttempt;
        private long pause = FIRST_PAUSE_NANOS;
        private boolean refusing;
        private long refusingSince;

        Route(InetSocketAddress address, long firstAttempt) {
            this.address = address;
            nextAttempt = firstAttempt;
        }

        boolean advance(long now) throws IOException {
            if (handshake == null) {
                if (now - nextAttempt < 0) {
                    return false;
                }
                attemptedAt = now;
                handshake = new TcpHandshake(openSocket(), wire.circle, now);
                handshake.configure();
                handshake.channel.connect(address);
            }
            TcpHandshake attempt = handshake;
            attempt.requireInTime(now);
            if (!attempt.hasHello()) {
                if (!attempt.channel.finishConnect()) {
                    return false;
                }
                attempt.sendHello(link.rank);
            }
            if (proving == null && (attempt.hasChallenge() || attempt.takeChallenge())) {
                proving = this;
                attempt.sendProof(link.received());
            }
            long received = equals(proving) ? attempt.takeProof() : -1;
            if (received >= 0) {
                handshake = null; // the link closes this dialler, and keeps the channel
                link.adopt(attempt.channel, received);
            }
            return received >= 0;
        }

        private SocketChannel openSocket() throws IOException {
            try {
                return SocketChannel.open();
            } catch (IOException e) {
                wire.onNoSocket(e);
                throw e;
            }
        }

        void onFailure(boolean refused, long now) {
            hangUp();
            refusingSince = refusing ? refusingSince : now;
            refusing = refused;
            isVacant = refused && attemptedAt - refusingSince >= REFUSAL_NANOS; // a late poll makes no refusal longer
            nextAttempt = now + pause;
            pause = Math.min(2 * pause, LONGEST_PAUSE_NANOS);
        }

        void hangUp() {
            if (handshake != null) {
                Sockets.discard(handshake.channel);
                handshake = null;
            }
            proving = equals(proving) ? null : proving;
        }
    }
}
