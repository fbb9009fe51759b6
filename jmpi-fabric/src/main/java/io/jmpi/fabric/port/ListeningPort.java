package io.jmpi.fabric.port;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.transport.Port;
import io.jmpi.core.transport.PortLine;
import io.jmpi.fabric.join.Line;
import io.jmpi.fabric.join.Proofs;
import io.jmpi.fabric.join.Sockets;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A port. Its thread hears callers and keeps those that prove the secret in a queue, whether or not an accept waits. */
public final class ListeningPort implements Port {
    /** How many connections are kept that have not proved the secret. */
    static final int MOST_UNPROVED = 128;

    private final PortTerms terms;
    private final PortName name;
    private final ServerSocketChannel listener;
    private final SelectionKey listening;
    private final PortThread thread;

    // The monitor guards these, and the callers.
    private final Proofs proofs;
    private final SequencedSet<Caller> unproved = new LinkedHashSet<>();
    private final SequencedSet<Caller> queue = new LinkedHashSet<>();
    private long lastRound = System.nanoTime();
    private @Nullable String whyClosed;

    private ListeningPort(PortTerms terms, PortName name, ServerSocketChannel listener, Selector selector)
            throws IOException {
        this.terms = terms;
        this.name = name;
        this.listener = listener;
        proofs = new Proofs(name.secret);
        listening = listener.register(selector, SelectionKey.OP_ACCEPT);
        thread = new PortThread("jmpi-port-" + name.port, selector, new PortThread.Work() {
            @Override
            public void turn(Set<SelectionKey> ready) {
                serve(ready);
            }

            @Override
            public void onEnd(Throwable cause) {
                shut("has failed: " + cause);
            }
        });
    }

    /** It takes over the listener, which must not block, also if it throws. */
    public static Port open(PortTerms terms, ServerSocketChannel listener, int port, List<InetAddress> hosts)
            throws IOException {
        Selector selector = null;
        try {
            selector = Selector.open();
            ListeningPort opened = new ListeningPort(terms, PortName.fresh(hosts, port), listener, selector);
            opened.thread.start();
            return opened;
        } catch (IOException | RuntimeException | Error e) {
            if (selector != null) {
                Sockets.discard(selector);
            }
            Sockets.discard(listener);
            throw e;
        }
    }

    @Override
    public String name() {
        return name.text();
    }

    @Override
    public PortLine accept(Runnable check) {
        try (Waiting waiting = new Waiting(check)) {
            while (true) {
                waiting.checkIfDue();
                synchronized (this) {
                    if (whyClosed != null) {
                        throw new MpiException(ErrorClass.PORT, name.place() + " " + whyClosed + "; open a new one");
                    } else if (queue.isEmpty()) {
                        waiting.pauseOn(this);
                    } else if (advance(queue.getFirst())) {
                        return admit(queue.removeFirst().line);
                    }
                }
            }
        }
    }

    private PortLine admit(Line line) {
        TendedLine tended = null;
        try {
            tended = TendedLine.tend(line, terms.peerTimeout(), "the caller at " + name.place());
            tended.tellAccepted();
            return tended;
        } catch (IOException e) {
            throw new MpiException(
                    ErrorClass.PORT,
                    name.place() + " cannot take a caller: " + e.getMessage() + ". Is ulimit -n too low?",
                    e);
        } finally {
            if (tended == null) {
                line.close();
            }
            thread.selector.wakeup(); // or it would keep the socket open until its next selection
        }
    }

    private synchronized void serve(Set<SelectionKey> ready) {
        if (whyClosed != null) {
            return;
        }
        for (SelectionKey key : ready) {
            if (key.isValid() && key.attachment() instanceof Caller caller) {
                advance(caller);
            }
        }
        if (System.nanoTime() - lastRound >= Heartbeat.BEAT_NANOS) {
            lastRound = System.nanoTime();
            listening.interestOps(SelectionKey.OP_ACCEPT);
            List<Caller> all = new ArrayList<>(unproved);
            all.addAll(queue);
            all.forEach(this::advance);
        }
        if (ready.contains(listening)) {
            takeConnections();
        }
    }

    /** Takes fewer than it may keep, so that each is heard before it can be closed. */
    private void takeConnections() {
        try {
            SocketChannel channel;
            for (int i = 0; i < MOST_UNPROVED / 4 && (channel = listener.accept()) != null; i++) {
                if (unproved.size() == MOST_UNPROVED) {
                    dropStranger();
                }
                Caller caller = new Caller(new Line(channel, thread.selector), terms, proofs);
                caller.line.key.attach(caller);
                unproved.add(caller);
            }
        } catch (IOException _) {
            // There is no descriptor, as a rule. The kernel keeps the connections until the next round.
            listening.interestOps(0);
            dropStranger();
        }
    }

    /** The oldest that has not greeted, or else the oldest. So silent strangers cannot shut callers out. */
    private void dropStranger() {
        if (!unproved.isEmpty()) {
            drop(unproved.stream()
                    .filter(caller -> !caller.hasGreeted())
                    .findFirst()
                    .orElseGet(unproved::getFirst));
        }
    }

    /** Returns whether it is still there. */
    private boolean advance(Caller caller) {
        try {
            caller.advance();
        } catch (IOException _) {
            drop(caller);
            return false;
        }
        if (caller.isProved() && unproved.remove(caller)) {
            queue.add(caller);
            notifyAll();
        }
        return true;
    }

    private void drop(Caller caller) {
        unproved.remove(caller);
        queue.remove(caller);
        caller.line.close();
    }

    private synchronized void shut(String cause) {
        whyClosed = whyClosed != null ? whyClosed : cause;
        Sockets.discard(listener);
        List.copyOf(unproved).forEach(this::drop);
        List.copyOf(queue).forEach(this::drop);
        notifyAll();
    }

    @Override
    public void close() {
        shut("is closed");
        thread.stop();
    }
}
