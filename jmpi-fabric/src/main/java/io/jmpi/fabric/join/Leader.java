package io.jmpi.fabric.join;

import java.io.EOFException;
import java.io.IOException;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Takes the followers' connections, and runs the rounds. What a caller says counts only once it has proved the key. */
final class Leader extends Role {
    /** The room for callers that have not proved it, beside one for each rank. */
    static final int SPARE_CALLERS = 128;

    /** At the end: for followers that are a moment late, or have lost the last answer in a reset. */
    private static final Duration LINGERING = Duration.ofSeconds(2);

    private final ServerSocketChannel listener;
    private final boolean invited;
    private final Roster<Caller> roster;
    private final SequencedSet<Caller> unproved = new LinkedHashSet<>();
    private final SequencedSet<Caller> proved = new LinkedHashSet<>();

    /** Of the last round that has ended. */
    private byte[] answer = {};

    private int answered = -1;
    private boolean ending;
    private String hint = "";

    /** It takes over the listener, unless it throws. If the followers were {@code invited}, one that has gone never comes back. */
    Leader(Claim own, Proofs proofs, Duration timeout, ServerSocketChannel listener, boolean invited)
            throws IOException {
        super(own, proofs, timeout);
        this.invited = invited;
        this.listener = listener;
        roster = new Roster<>(own);
        listener.configureBlocking(false).register(selector, SelectionKey.OP_ACCEPT);
    }

    @Override
    List<byte[]> gather(byte[] mine) {
        round++;
        long deadline = after(timeout);
        serve(() -> verdict != null || roster.isComplete(round), deadline);
        requireNoInterrupt();
        if (verdict != null) {
            throw failure(verdict);
        } else if (!roster.isComplete(round)) {
            ending = true; // whoever is this late is not waited for
            throw failure(
                    roster.nameMissing(round) + " not " + (round == 0 ? "joined " : "started ") + inTime() + hint);
        }
        List<byte[]> values = roster.values(mine);
        answer = Messages.ofRound(round, values);
        answered = round;
        for (Caller caller : roster.callers()) {
            caller.line.send(answer);
        }
        serve(this::hasSentAll, deadline);
        return values;
    }

    @Override
    void end(@Nullable String failure) {
        boolean waitsForLatecomers = answered < 0 && !ending;
        ending = true;
        if (failure != null) {
            verdict = verdict != null ? verdict : own.who() + " cannot start: " + failure;
            for (Caller caller : roster.callers()) {
                caller.line.send(Messages.ofFailure(verdict));
            }
            serve(() -> hasSentAll() && (!waitsForLatecomers || roster.hasSeenAll()), after(LINGERING));
        } else {
            verdict = null; // a follower that has gone by now has started
            serve(roster::haveAllLeft, after(LINGERING));
        }
        unproved.forEach(caller -> caller.line.close());
        proved.forEach(caller -> caller.line.close());
        Sockets.discard(listener);
        Sockets.discard(selector);
    }

    private boolean hasSentAll() {
        return proved.stream().noneMatch(caller -> caller.line.hasUnsent());
    }

    /** It also returns for an interrupt. */
    private void serve(BooleanSupplier done, long deadline) {
        while (!done.getAsBoolean()
                && !isPast(deadline)
                && !Thread.currentThread().isInterrupted()) {
            try {
                select(deadline);
                for (SelectionKey ready : new ArrayList<>(selector.selectedKeys())) {
                    if (ready.attachment() instanceof Caller caller) {
                        caller.read();
                    } else {
                        accept();
                    }
                }
            } catch (IOException e) {
                if (unproved.isEmpty()) {
                    verdict = "rank 0 gets no socket (" + e.getMessage()
                            + "); it needs one for each rank. Raise ulimit -n";
                    return;
                }
                unproved.getFirst().drop();
            }
        }
    }

    /** One at a time, so that each is heard before it can be crowded out. */
    private void accept() throws IOException {
        SocketChannel channel = listener.accept();
        if (channel != null) {
            if (unproved.size() >= SPARE_CALLERS + own.size()) {
                unproved.stream()
                        .filter(caller -> caller.claim == null)
                        .findFirst()
                        .orElse(unproved.getFirst())
                        .drop();
            }
            Caller caller = new Caller(new Line(channel, selector));
            caller.line.key.attach(caller);
            unproved.add(caller);
        }
    }

    /** The other end of one connection. */
    private final class Caller {
        final Line line;

        @Nullable
        Claim claim;

        private byte[] hello = {};
        private byte[] challenge = {};

        Caller(Line line) {
            this.line = line;
        }

        void read() {
            try {
                for (byte[] message; line.key.isValid() && (message = line.poll()) != null; ) {
                    if (claim == null) {
                        claim = Claim.ofHello(message);
                        hello = message;
                        challenge = proofs.newNonce();
                        line.send(challenge);
                    } else if (unproved.contains(this)) {
                        onProof(claim, message);
                    } else {
                        onMessage(claim, Messages.unpack(message, 2));
                    }
                }
            } catch (IOException e) {
                onBreak(e instanceof EOFException);
            }
        }

        private void onProof(Claim claimed, byte[] proof) {
            if (MessageDigest.isEqual(proof, proofs.ofFollower(hello, challenge))) {
                unproved.remove(this);
                proved.add(this);
                line.trust();
                line.send(proofs.ofLeader(hello, challenge));
            } else {
                hint = ". A process that claimed rank " + claimed.rank() + " had another key";
                line.send(new byte[0]);
                drop();
            }
        }

        private void onMessage(Claim claimed, List<byte[]> parts) throws IOException {
            int theirRound = Messages.number(parts.getFirst());
            if (theirRound == Messages.FAILURE) {
                verdict = verdict != null ? verdict : Messages.text(parts.get(1));
                return;
            }
            Caller holder = roster.callerOf(claimed.rank());
            if (holder != null && !holder.equals(this)) {
                holder.read(); // it may have gone
            }
            String conflict = roster.admit(claimed, this, theirRound, parts.get(1));
            if (conflict != null && answered >= 0) {
                // The job is whole, so this is a stray process, or one that is early for the next session.
                if (!ending && !roster.hasLeft(claimed.rank())) {
                    line.send(Messages.ofFailure(conflict));
                }
                drop();
                return;
            }
            verdict = verdict != null ? verdict : conflict;
            if (verdict != null && (ending || conflict != null)) {
                line.send(Messages.ofFailure(verdict));
            } else if (theirRound == answered) {
                line.send(answer);
            }
        }

        /** After a reset, the follower dials again. */
        private void onBreak(boolean closed) {
            drop();
            if (claim != null && equals(roster.callerOf(claim.rank()))) {
                roster.onDisconnected(claim.rank(), answered < 0, closed);
                if (closed && (invited || answered >= 0) && !ending && verdict == null) {
                    verdict = claim.who() + " has gone while the job was starting";
                }
            }
        }

        void drop() {
            line.close();
            unproved.remove(this);
            proved.remove(this);
        }
    }
}
