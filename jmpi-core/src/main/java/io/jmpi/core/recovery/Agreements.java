package io.jmpi.core.recovery;

import io.jmpi.ErrorClass;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.LocalRank;
import io.jmpi.core.protocol.Notes;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Starts a rank's agreements, and brings each ballot to its own. Under the engine's lock. */
final class Agreements {
    private final LocalRank home;

    /** By this rank's id of the communicator. */
    private final Map<Integer, Consensus> open = new HashMap<>();

    /** The same for the ballots of agreements that this rank has not begun. */
    private final Map<Integer, List<Early>> early = new HashMap<>();

    private record Early(int peer, Ballot ballot) {}

    Agreements(LocalRank home) {
        this.home = home;
    }

    Consensus begin(Context context, boolean shrinks, Outcome own) {
        Consensus other = open.get(context.id);
        if (other != null && !other.isDue()) {
            String detail = "two threads of rank " + context.rank() + " are in agree or shrink on one communicator";
            throw other.exception(home.engine.failForMistake(new Failure(ErrorClass.OTHER, -1, detail)));
        }
        Consensus consensus = new Consensus(context, shrinks, own);
        open.put(context.id, consensus);
        consensus.reconsider();
        for (Early each : Objects.requireNonNullElse(early.remove(context.id), List.<Early>of())) {
            route(each.peer, each.ballot);
        }
        closeIfDecided(consensus);
        return consensus;
    }

    /** Returns false if the note is malformed. */
    boolean onNote(Notes.Note note) {
        Ballot ballot = Ballot.decode(note.words());
        return ballot != null && home.isContextId(ballot.id()) && route(note.peer(), ballot);
    }

    private boolean route(int peer, Ballot ballot) {
        Consensus consensus = open.get(ballot.id());
        if (consensus != null && consensus.sequence == ballot.sequence() && !consensus.isDue()) {
            int sender = consensus.space.rankOf(peer);
            if (sender < 0 || Math.max(ballot.dead().length(), ballot.finished().length()) > consensus.space.size()) {
                return false;
            }
            consensus.onBallot(sender, ballot);
            closeIfDecided(consensus);
        } else if (!ballot.holds()) {
            Context context = home.callLogs.find(ballot.id());
            if (context == null || ballot.sequence() >= context.agreements) {
                early.computeIfAbsent(ballot.id(), _ -> new ArrayList<>()).add(new Early(peer, ballot));
            }
        } else if (ballot.step() != Ballot.DECIDED) {
            // No proposal is made without this rank's offer. So it has begun that agreement, and then decided.
            home.engine.protocol.notes.sendForProgram(
                    peer, Subjects.BALLOT, ballot.verdict().encode());
        }
        return true;
    }

    private void closeIfDecided(Consensus consensus) {
        if (consensus.isDue()) {
            open.remove(consensus.space.id, consensus);
        }
    }

    void reconsider() {
        if (open.isEmpty()) {
            return; // spares an idle tick the copy: under the lock, a full heap would fail the rank
        }
        for (Consensus consensus : List.copyOf(open.values())) {
            consensus.reconsider();
            closeIfDecided(consensus);
        }
    }
}
