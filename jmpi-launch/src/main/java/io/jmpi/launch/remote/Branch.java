package io.jmpi.launch.remote;

import io.jmpi.launch.remote.Frame.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.net.SocketException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The launcher's or an agent's link to one child. A thread of its own reaches the child, and then hears all from it. */
final class Branch {
    /** A write to a silent host may block, which must not hold up the news of its loss. */
    private static final Duration CUTTING = Duration.ofMillis(500);

    /** It is called with no lock held. */
    interface Parent {
        default void onOpen(Branch branch) {}

        /** From the child, or from a host below it. */
        void onFrame(Frame frame);

        /** Once at most, when the child is cut off, and not after {@link #close}. */
        void onBreak(Branch branch, String cause, boolean silent);
    }

    /** Has the files that a child needs. */
    interface Parcels {
        void send(List<String> parcels, Link link) throws IOException, InterruptedException;
    }

    final Target target;

    private final Carrier.Factory carriers;
    private final Parcels parcels;
    private final Parent parent;
    private final CountDownLatch answered = new CountDownLatch(1);
    private final CountDownLatch ended = new CountDownLatch(1);

    // Guarded by this.
    private @Nullable Carrier carrier;
    private @Nullable Link link;
    private boolean closed;

    Branch(Target target, Carrier.Factory carriers, Parcels parcels, Parent parent) {
        this.target = target;
        this.carriers = carriers;
        this.parcels = parcels;
        this.parent = parent;
    }

    void start() {
        Background.start("jmpiexec-host", this::run);
    }

    /** It is dropped unless the link is open. */
    synchronized void send(Frame frame) {
        if (link != null) {
            link.send(frame);
        }
    }

    void awaitSent(long deadline) {
        Link open;
        synchronized (this) {
            open = link;
        }
        if (open != null) {
            open.awaitSent(deadline);
        }
    }

    /** Returns whether it was still open. It never blocks. */
    synchronized boolean close(@Nullable Kind lastWord) {
        boolean wasOpen = !closed;
        closed = true;
        if (link != null) {
            if (lastWord != null) {
                link.send(new Frame(lastWord, 0));
            }
            link.close();
        } else if (carrier != null) {
            carrier.cancel();
        }
        return wasOpen;
    }

    /** Waits until the children, which are closed, have cleaned up. Those that take too long are left to it. */
    static void awaitEnd(Collection<Branch> branches, long deadline) {
        for (Branch branch : branches) {
            try {
                if (!branch.ended.await(deadline - System.nanoTime(), TimeUnit.NANOSECONDS)) {
                    branch.cancel();
                }
            } catch (InterruptedException e) {
                branch.cancel();
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Closes it without waiting for a child that is taken to be silent. Returns whether it was still open. */
    boolean cut(Kind lastWord) {
        boolean wasOpen = close(lastWord);
        awaitSent(Background.deadline(CUTTING));
        synchronized (this) {
            if (carrier != null) {
                carrier.cut();
            }
        }
        // An agent that is stopped on this very host keeps the link open.
        ended.countDown();
        return wasOpen;
    }

    private synchronized void cancel() {
        if (carrier != null) {
            carrier.cancel();
        }
    }

    private void run() {
        try {
            Carrier opened = carriers.open(target);
            keep(opened);
            Background.start("jmpiexec-start-limit", this::limitStart);
            serve(opened);
            opened.awaitEnd();
        } catch (IOException e) {
            if (close(null)) {
                parent.onBreak(this, String.valueOf(e.getMessage()), false);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            ended.countDown();
        }
    }

    private synchronized void keep(Carrier opened) {
        carrier = opened;
        if (closed) {
            opened.cancel();
        }
    }

    private void serve(Carrier opened) {
        try {
            Link connected = opened.connect();
            answered.countDown();
            listen(connected);
        } catch (IOException | IllegalArgumentException e) {
            answered.countDown();
            boolean gone = e instanceof EOFException || e instanceof SocketException;
            // Before a close, which would end the carrier with a code of its own.
            String cause = gone && !isClosed() ? opened.whyGone() : String.valueOf(e.getMessage());
            if (close(null)) {
                awaitSent(Background.deadline(CUTTING));
                parent.onBreak(this, cause, false);
            }
        }
    }

    private void listen(Link connected) throws IOException {
        synchronized (this) {
            link = connected;
            if (closed) {
                connected.close();
                return;
            }
            connected.send(target.toFrame(Kind.GREET));
        }
        Heartbeat heartbeat = new Heartbeat(connected, target.timeoutSeconds());
        heartbeat.start(() -> giveUp("no answer for " + target.timeoutSeconds() + " s (jmpi.peer-timeout)"));
        try {
            parent.onOpen(this);
            while (true) {
                Frame frame = connected.receive();
                if (frame.kind() == Kind.NEED) {
                    Background.start("jmpiexec-copy", () -> sendParcels(new Fields.Reader(frame).list(), connected));
                } else {
                    parent.onFrame(frame);
                }
            }
        } finally {
            heartbeat.stop();
        }
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    private void sendParcels(List<String> paths, Link connected) {
        String failure = "";
        try {
            parcels.send(paths, connected);
        } catch (IOException | InterruptedException e) {
            failure = String.valueOf(e.getMessage());
        }
        connected.send(new Frame(Kind.SENT, 0, failure));
    }

    private void limitStart() {
        try {
            if (!answered.await(target.limitSeconds(), TimeUnit.SECONDS)) {
                giveUp("no answer through " + target.shell().name() + " in " + target.limitSeconds() + " s");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void giveUp(String cause) {
        if (cut(Kind.DROP)) {
            parent.onBreak(this, cause, true);
        }
    }
}
