package io.jmpi.core.protocol;

import io.jmpi.core.progress.Engine;
import java.util.ArrayList;
import java.util.List;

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
            case Frames.CANCEL -> "CANCEL";
            case Frames.CANCELLED -> "CANCELLED";
            case Frames.NOTE -> "NOTE";
            default -> "type " + Frames.frameType(kind);
        };
    }

    /** What a job's engines, in the order of their ranks, still hold though every operation is over. */
    public static List<String> leftovers(List<Engine> engines) {
        List<String> found = new ArrayList<>();
        for (int rank = 0; rank < engines.size(); rank++) {
            Engine engine = engines.get(rank);
            Protocol protocol = engine.protocol;
            note(found, rank, protocol.hasPosted() || protocol.matcher.hasLargePosted(), "a posted receive");
            note(found, rank, protocol.hasBacklog(), "unsent frames");
            note(found, rank, protocol.outbound.hasAnnounced(), "an announced send");
            note(found, rank, protocol.isFetching(), "an open rendezvous");
            note(found, rank, !engine.progress.running().isEmpty(), "a running collective");
            long granted = protocol.peers.credit;
            for (Peer peer : protocol.peers.inUse()) {
                Peer mirror = engines.get(peer.rank).protocol.peers.find(rank);
                long credit = peer.credit + (mirror == null ? 0 : mirror.creditOwed);
                note(found, rank, peer.filling != null, "half a message");
                if (credit != granted) {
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
