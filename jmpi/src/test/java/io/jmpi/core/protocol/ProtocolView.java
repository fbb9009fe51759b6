package io.jmpi.core.protocol;

import io.jmpi.core.progress.Engine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** What the simulation reads of the protocol's private state. It changes nothing. */
public final class ProtocolView {
    private ProtocolView() {}

    public static String frameName(int kind) {
        return switch (Frames.frameType(kind)) {
            case Frames.EAGER -> "EAGER";
            case Frames.MORE -> "MORE";
            case Frames.ANNOUNCE -> "ANNOUNCE";
            case Frames.CLEAR -> "CLEAR";
            case Frames.DATA -> "DATA";
            case Frames.DONE -> "DONE";
            case Frames.CREDIT -> "CREDIT";
            case Frames.RECALL -> "RECALL";
            case Frames.RETURN -> "RETURN";
            case Frames.CANCEL -> "CANCEL";
            case Frames.CANCELLED -> "CANCELLED";
            case Frames.NOTE -> "NOTE";
            default -> "type " + Frames.frameType(kind);
        };
    }

    public static boolean isNote(int kind) {
        return Frames.frameType(kind) == Frames.NOTE;
    }

    /** What these engines of a job still hold, for themselves or for each other, though every operation is over. */
    public static List<String> leftovers(List<Engine> engines) {
        List<String> found = new ArrayList<>();
        Map<Integer, Protocol> byRank = new HashMap<>();
        engines.forEach(engine -> byRank.put(engine.protocol.rank, engine.protocol));
        for (Engine engine : engines) {
            Protocol protocol = engine.protocol;
            int rank = protocol.rank;
            note(found, rank, protocol.hasPosted() || protocol.matcher.hasLargePosted(), "a posted receive");
            note(found, rank, protocol.hasBacklog(), "unsent frames");
            note(found, rank, protocol.outbound.hasAnnounced(), "an announced send");
            note(found, rank, protocol.isFetching(), "an open rendezvous");
            note(found, rank, !engine.progress.running().isEmpty(), "a running collective");
            for (Arrival message = protocol.matcher.oldest; message != null; message = message.newer) {
                // What a lost rank has sent can be received for as long as its communicator works.
                boolean kept = protocol.damage.lost.get(message.peer) && !protocol.damage.isUnwanted(message.envelope);
                note(found, rank, !kept, "a message from " + message.peer);
            }

            for (Peer peer : protocol.peers.inUse()) {
                Protocol other = byRank.get(peer.rank);
                Peer mirror = other == null ? null : other.peers.find(rank);
                long granted = mirror == null ? protocol.budget.firstAllowance : mirror.allowance;
                long credit = peer.credit + (mirror == null ? 0 : mirror.creditOwed);
                note(found, rank, peer.filling != null, "half a message");
                note(found, rank, other != null && peer.borrowed != 0, "a loan to " + peer.rank);
                if (other != null && credit != granted) {
                    note(found, rank, true, credit + " of " + granted + " bytes of credit with " + peer.rank);
                }
            }
        }
        return found;
    }

    private static void note(List<String> found, int rank, boolean present, String what) {
        if (present) {
            found.add("rank " + rank + " has " + what);
        }
    }
}
