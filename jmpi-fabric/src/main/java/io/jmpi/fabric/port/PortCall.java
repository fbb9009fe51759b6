package io.jmpi.fabric.port;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.transport.PortLine;
import io.jmpi.fabric.join.Proofs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.nio.channels.Selector;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One call of a port. It tries the port's addresses in turn without giving up the earlier ones, and keeps the first that answers. */
public final class PortCall {
    private static final long HEAD_START_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** A port that is beset by strangers may close a caller's connection too, before its proof. */
    private static final int CONNECTIONS_FOR_EACH_ADDRESS = 3;

    private final PortTerms terms;
    private final PortName name;
    private final Proofs proofs;
    private final Selector selector;
    private final List<Route> routes = new ArrayList<>();

    private PortCall(PortTerms terms, PortName name, Selector selector) {
        this.terms = terms;
        this.name = name;
        this.selector = selector;
        proofs = new Proofs(name.secret);
        for (InetAddress host : name.hosts) {
            routes.add(new Route(new InetSocketAddress(host, name.port), routes.size() * HEAD_START_NANOS));
        }
    }

    /** Waits until the port accepts. */
    public static PortLine make(PortTerms terms, String port, Runnable check) throws IOException {
        PortName name = PortName.parse(port);
        TendedLine line = null;
        try (Waiting waiting = new Waiting(check)) {
            try (Selector selector = Selector.open()) {
                line = new PortCall(terms, name, selector).connect(waiting);
            }
            line.awaitAccepted(waiting);
            return line;
        } catch (IOException | RuntimeException | Error e) {
            if (line != null) {
                line.close();
            }
            throw e;
        }
    }

    private TendedLine connect(Waiting waiting) throws IOException {
        boolean byPeerTimeout = terms.peerTimeout().compareTo(terms.connectTimeout()) < 0;
        Duration timeout = byPeerTimeout ? terms.peerTimeout() : terms.connectTimeout();
        try {
            for (long waited = 0, last = System.nanoTime(); waited < timeout.toNanos(); ) {
                for (Route route : routes) {
                    Attempt proved = route.advance(waited);
                    if (proved != null) {
                        requireRelease(proved.release());
                        TendedLine line = TendedLine.tend(proved.line, terms.peerTimeout(), name.place());
                        route.attempt = null;
                        return line;
                    }
                }
                if (routes.stream().allMatch(route -> route.failure != null)) {
                    throw unreachable(String.join(
                            "; ",
                            routes.stream()
                                    .map(route -> route.failure)
                                    .distinct()
                                    .toList()));
                }
                waiting.checkIfDue();
                selector.select(waiting.pauseMillis());
                selector.selectedKeys().clear();
                long now = System.nanoTime();
                waited += Math.min(now - last, Heartbeat.LONGEST_GAP_NANOS);
                last = now;
            }
            throw unreachable("no answer for " + timeout.toSeconds() + " s, by "
                    + (byPeerTimeout ? "jmpi.peer-timeout" : "jmpi.fabric.connect-timeout"));
        } finally {
            routes.forEach(Route::hangUp);
        }
    }

    private void requireRelease(String other) {
        if (!other.equals(terms.release())) {
            throw new MpiException(
                    ErrorClass.PORT,
                    "the job at " + name.place() + " runs jmpi " + other + ", but this one " + terms.release()
                            + "; both need the same release");
        }
    }

    private MpiException unreachable(String cause) {
        String otherwise = name.isLoopback()
                ? "it is on another host, where it listens on loopback only: an accepting job of one host must set"
                        + " jmpi.fabric.interface to be reached from others"
                : "the network does not let this host through: the accepting job can choose one with"
                        + " jmpi.fabric.interface, and its ports with jmpi.tcp.ports";
        return new MpiException(
                ErrorClass.PORT,
                "cannot reach " + name.place() + " (" + cause + "). It is closed, or its process has ended, or "
                        + otherwise);
    }

    /** The attempts at one address. */
    private final class Route {
        private final InetSocketAddress address;
        private final long delay;
        private @Nullable Attempt attempt;
        private int attempts;
        private @Nullable String failure;

        Route(InetSocketAddress address, long delay) {
            this.address = address;
            this.delay = delay;
        }

        /** Returns its attempt once that has succeeded. */
        @Nullable
        Attempt advance(long waited) {
            if (failure != null || waited < delay) {
                return null;
            }
            try {
                if (attempt == null) {
                    attempts++;
                    attempt = new Attempt(address, selector, terms, proofs);
                }
                // One proves at a time, or the port would queue this caller twice.
                boolean mayProve = routes.stream().noneMatch(Route::isProving);
                return attempt.advance(mayProve) ? attempt : null;
            } catch (IOException e) {
                boolean cutShort = attempt != null && attempt.isConnected() && !(e instanceof ProtocolException);
                if (!cutShort || attempts == CONNECTIONS_FOR_EACH_ADDRESS) {
                    failure = String.valueOf(e.getMessage());
                }
                hangUp();
                return null;
            }
        }

        boolean isProving() {
            return attempt != null && attempt.isProving();
        }

        void hangUp() {
            if (attempt != null) {
                attempt.line.close();
                attempt = null;
            }
        }
    }
}
