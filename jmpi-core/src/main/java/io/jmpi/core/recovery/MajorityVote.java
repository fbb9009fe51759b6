package io.jmpi.core.recovery;

import io.jmpi.ErrorClass;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Notes;
import io.jmpi.core.protocol.Protocol;
import io.jmpi.spi.Failure;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;

/**
 * The arbiter of a job that jmpiexec has not started. A rank that has lost peers names them to all others, who give them up too, for
 * good, and answer with all that they have lost. Once more than half of the <em>voters</em>, the ranks that are neither dead nor finished,
 * have lost the same, those are dead. Two majorities share a rank, so two sides of a cut cannot both get one. A rank that cannot
 * fails. The end of a process on this host is certain, and needs no vote. Under the engine's lock.
 */
final class MajorityVote implements Arbiter {
    /** A rank that has heard of the suspects from another leaves the asking to that one for so long. */
    private static final long DEFERENCE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A minority waits so long for news that its suspects are dead for certain, which may come after a broken transfer. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long SPARE_SECONDS = 10;

    private final Engine engine;
    private final Protocol protocol;
    private final long patienceSeconds;

    /** The ranks that other ranks have named. */
    private final BitSet hearsay = new BitSet();

    /** The dead that another rank has announced, or this one. */
    private final BitSet announced = new BitSet();

    // The lost ranks that the present round asks about, and who has agreed.
    private BitSet asked = new BitSet();
    private final BitSet votes = new BitSet();

    private boolean open;
    private long openSince;

    /** A voter that is cut off is lost after {@code timeoutSeconds}, so a vote that takes twice as long will not end. */
    MajorityVote(Engine engine, long timeoutSeconds) {
        this.engine = engine;
        protocol = engine.protocol;
        patienceSeconds = 2 * timeoutSeconds + SPARE_SECONDS;
    }

    @Override
    public boolean judges(int peer) {
        return peer < protocol.worldSize;
    }

    private BitSet inWorld(BitSet peers) {
        return peers.get(0, protocol.worldSize);
    }

    @Override
    public void consider(BitSet suspects, long now) {
        openSince = open ? openSince : now;
        open = !suspects.isEmpty();
        if (open) {
            ask(suspects, now);
            count(suspects, now);
        }
        BitSet dead = inWorld(protocol.damage.dead);
        if (engine.health.isSound() && !isAmong(dead, announced)) {
            announced.or(dead);
            announce(dead);
        }
    }

    private void ask(BitSet suspects, long now) {
        BitSet lost = inWorld(protocol.damage.lost);
        boolean defers = isAmong(suspects, hearsay) && votes.isEmpty() && now - openSince < DEFERENCE_NANOS;
        if (!lost.equals(asked) && !defers) {
            asked = lost;
            votes.clear();
            votes.set(protocol.rank);
            for (int rank = 0; rank < protocol.worldSize; rank++) {
                if (rank != protocol.rank) {
                    nameLost(rank, Subjects.SUSPECTS);
                }
            }
        }
    }

    /** The dead go first, or the peer would count them as voters that are out of reach, and might stop for that. */
    private void nameLost(int peer, int subject) {
        BitSet dead = inWorld(protocol.damage.dead);
        if (!dead.isEmpty()) {
            protocol.notes.sendForProgram(peer, Subjects.VERDICT, dead.toLongArray());
        }
        protocol.notes.sendForProgram(
                peer, subject, inWorld(protocol.damage.lost).toLongArray());
    }

    private void count(BitSet suspects, long now) {
        int voters = 0;
        int inReach = 0;
        int agreeing = 0;
        for (int rank = 0; rank < protocol.worldSize; rank++) {
            if (!protocol.damage.dead.get(rank) && !protocol.hasLeft(rank)) {
                voters++;
                inReach += suspects.get(rank) ? 0 : 1;
                agreeing += votes.get(rank) ? 1 : 0;
            }
        }
        if (2 * agreeing > voters && asked.equals(inWorld(protocol.damage.lost))) {
            if (!protocol.isStillWanted()) {
                return;
            }
            suspects.stream().forEach(peer -> protocol.failDeadPeer(peer, "a majority has given it up"));
            open = false;
            votes.clear();
        } else if (2 * inReach <= voters && now - openSince > GRACE_NANOS) {
            stop("only " + inReach + " of the job's " + voters + " ranks are within reach", suspects);
        } else if (now - openSince > TimeUnit.SECONDS.toNanos(patienceSeconds)) {
            stop(
                    "only " + agreeing + " of the job's " + voters + " ranks have answered in " + patienceSeconds
                            + " s",
                    suspects);
        }
    }

    private void stop(String why, BitSet suspects) {
        String detail = why + ", and only a majority may go on; " + protocol.lossOf(suspects.nextSetBit(0));
        engine.fail(new Failure(ErrorClass.PROC_ABORTED, -1, detail));
    }

    private static boolean isAmong(BitSet some, BitSet all) {
        BitSet rest = (BitSet) some.clone();
        rest.andNot(all);
        return rest.isEmpty();
    }

    private void announce(BitSet dead) {
        for (int rank = 0; rank < protocol.worldSize; rank++) {
            if (rank != protocol.rank) {
                protocol.notes.sendForProgram(rank, Subjects.VERDICT, dead.toLongArray());
            }
        }
    }

    @Override
    public boolean onNote(Notes.Note note) {
        BitSet named = BitSet.valueOf(note.words());
        if (named.isEmpty()
                || named.length() > protocol.worldSize
                || note.subject() < Subjects.SUSPECTS
                || note.subject() > Subjects.VERDICT) {
            return false;
        }
        hearsay.or(named);
        String cause = "rank " + note.peer() + " has given it up";
        if (note.subject() == Subjects.VERDICT) {
            announced.or(named);
            named.stream().forEach(peer -> protocol.failDeadPeer(peer, cause));
            return true;
        }
        named.stream().forEach(peer -> protocol.failPeer(peer, cause));
        if (note.subject() == Subjects.SUSPECTS) {
            nameLost(note.peer(), Subjects.VOTE);
        } else if (!votes.isEmpty() && isAmong(asked, named)) {
            votes.set(note.peer());
        }
        return true;
    }
}
