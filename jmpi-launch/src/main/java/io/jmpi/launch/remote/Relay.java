package io.jmpi.launch.remote;

import io.jmpi.launch.RankSignal;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An agent's place in the {@link AgentTree}. It passes frames between its parent and its children, and queues its own,
 * so that nothing that the agent does holds up the hosts below.
 */
final class Relay implements Branch.Parent {
    /** How long an agent whose parent is lost waits for the launcher, which may try a lost host or two first. */
    private static final Duration ADOPTION = Duration.ofMinutes(1);

    final Copies copies;
    final Streams streams = new Streams(this::send);

    private final Carrier.Factory carriers;
    private final Supplier<String> listener;
    private final BlockingQueue<Frame> own = new LinkedBlockingQueue<>();

    // Guarded by this, under which nothing waits.
    private final NavigableMap<Integer, Branch> children = new TreeMap<>();
    private @Nullable Link parent;
    private @Nullable Ledger ledger;
    private long broadcasts;
    private int adoptions;
    private boolean surviving;
    private boolean ended;
    private boolean childrenDismissed;

    /** The {@code listener} gives an address at which the launcher can reach this relay, or an empty one. */
    Relay(Carrier.Factory carriers, Path copiesFolder, Supplier<String> listener) {
        this.carriers = carriers;
        this.copies = new Copies(copiesFolder, this::toParent);
        this.listener = listener;
    }

    /** Takes the link as that to its parent, in place of any other, and returns when it is that no more. */
    void serve(Link link) {
        Target self;
        try {
            self = Target.of(link.receive());
        } catch (IOException e) {
            return;
        }
        Heartbeat heartbeat = new Heartbeat(link, self.timeoutSeconds());
        try {
            // Only the loss of another agent is survived.
            boolean current = attach(link, self, self.fromLauncher() ? "" : listener.get());
            heartbeat.start(() -> onParentLost(link, self));
            while (current) {
                Frame frame = link.receive();
                switch (frame.kind()) {
                    case FILE, CONTENT, SENT -> copies.store(frame, self.name());
                    default -> current = route(link, self, frame);
                }
            }
        } catch (IOException e) {
            onParentLost(link, self);
        } finally {
            heartbeat.stop();
        }
    }

    /** The next frame for this agent, or null once it is to end. One thread takes them. */
    @Nullable
    Frame take() throws InterruptedException {
        Frame frame = own.take();
        return frame.kind() == Kind.DISMISS ? null : frame;
    }

    /** To the launcher. It never blocks. */
    synchronized void send(Frame frame) {
        if (ledger != null && !ended) {
            ledger.send(frame);
        }
    }

    synchronized boolean hasJoined() {
        return ledger != null;
    }

    synchronized boolean hasEnded() {
        return ended;
    }

    synchronized boolean isSurviving() {
        return surviving;
    }

    /** Goes on relaying, if it has children, until it is dismissed or the time is up. */
    synchronized void outlastChildren(long deadline) {
        try {
            while (!children.isEmpty() && !ended && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** Ends this agent alone if the job survives that, and otherwise the hosts below too. */
    synchronized void leave() {
        end(!surviving);
    }

    /** After the end: waits for what is queued to go out, and then for the children that were dismissed. */
    void awaitEnd(Duration forLinks, Duration forChildren) {
        Link last;
        List<Branch> all;
        boolean dismissed;
        synchronized (this) {
            last = parent;
            all = List.copyOf(children.values());
            dismissed = childrenDismissed;
        }
        long deadline = Background.deadline(forLinks);
        if (last != null) {
            last.awaitSent(deadline);
        }
        all.forEach(child -> child.awaitSent(deadline));
        if (dismissed) {
            Branch.awaitEnd(all, Background.deadline(forChildren));
        }
    }

    @Override
    public void onFrame(Frame frame) {
        toParent(frame);
    }

    @Override
    public void onBreak(Branch branch, String cause, boolean silent) {
        send(new Frame(silent ? Kind.SILENT : Kind.BROKEN, branch.target.host(), cause));
    }

    private synchronized void toParent(Frame frame) {
        if (parent != null) {
            parent.send(frame);
        }
    }

    private synchronized boolean attach(Link link, Target self, String address) {
        if (ended) {
            return false;
        }
        if (parent != null) {
            parent.close();
        }
        parent = link;
        if (ledger == null) {
            ledger = new Ledger(self.host(), this::toParent);
            ledger.send(new Frame(Kind.JOINED, 0, address));
        } else {
            adoptions++;
            notifyAll();
        }
        return true;
    }

    /** Returns whether the link is still that to the parent. */
    private synchronized boolean route(Link link, Target self, Frame frame) {
        if (ended || !link.equals(parent)) {
            return false;
        }
        if (frame.host() == Frame.NEIGHBOUR) {
            obeyParent(frame);
        } else if (frame.host() == Frame.ALL) {
            // After an adoption the launcher repeats them all.
            if (frame.sequence() == broadcasts + 1) {
                broadcasts++;
                toChildren(frame);
                excuseIfSuspended(link, self, frame);
                obeyLauncher(frame);
            }
        } else if (frame.host() != self.host()) {
            Map.Entry<Integer, Branch> child = children.floorEntry(frame.host());
            if (child != null && frame.host() < child.getValue().target.end()) {
                child.getValue().send(frame);
            }
        } else if (Objects.requireNonNull(ledger).accept(frame)) {
            obeyLauncher(frame);
        }
        return true;
    }

    private void obeyParent(Frame frame) {
        switch (frame.kind()) {
            case RESEND -> {
                toChildren(frame);
                Objects.requireNonNull(ledger).resend();
            }
            case DISMISS -> end(true);
            default -> leave();
        }
    }

    private void obeyLauncher(Frame frame) {
        switch (frame.kind()) {
            case OPEN -> {
                Branch child = new Branch(Target.of(frame), carriers, copies, this);
                children.put(child.target.host(), child);
                child.start();
            }
            case SURVIVE -> surviving = true;
            case TAKEN -> streams.onTaken(frame.number());
            default -> own.add(frame);
        }
    }

    /** Ctrl-Z stops the launcher, but no agent. */
    private static void excuseIfSuspended(Link link, Target self, Frame frame) {
        if (frame.kind() == Kind.SIGNAL && self.fromLauncher()) {
            RankSignal signal = RankSignal.valueOf(frame.text());
            link.excused = signal == RankSignal.STOP || (link.excused && signal != RankSignal.CONT);
        }
    }

    private void toChildren(Frame frame) {
        children.values().forEach(child -> child.send(frame));
    }

    private synchronized void onParentLost(Link link, Target self) {
        if (!link.equals(parent)) {
            return;
        }
        link.close();
        parent = null;
        if (surviving && !self.fromLauncher()) {
            // Each end of a silent link, here or above, has its own clock, and the launcher may hear of it last.
            Duration patience = ADOPTION.plusSeconds(self.timeoutSeconds() / 4);
            int before = adoptions;
            Background.start("jmpiexec-orphan", () -> awaitAdoption(before, Background.deadline(patience)));
        } else {
            leave();
        }
    }

    private synchronized void awaitAdoption(int before, long deadline) {
        try {
            while (adoptions == before && !ended && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        if (adoptions == before) {
            // A launcher that lived would have taken the children by now.
            end(true);
        }
    }

    private void end(boolean withChildren) {
        if (!ended) {
            ended = true;
            childrenDismissed = withChildren;
            children.values().forEach(child -> child.close(withChildren ? Kind.DISMISS : null));
            streams.lose();
            copies.abandon();
            own.add(new Frame(Kind.DISMISS, 0));
            notifyAll();
        }
    }
}
