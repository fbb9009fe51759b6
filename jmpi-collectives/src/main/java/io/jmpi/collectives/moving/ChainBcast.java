package io.jmpi.collectives.moving;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shape.Split;
import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Step;

/**
 * Cost: (p - 2 + k)(α + nβ / k) for k pieces, where α includes a handshake. The pieces follow each other along a chain
 * that starts at the root and visits each host once.
 */
final class ChainBcast {
    /** One piece's handshake overlaps another's data. More would share the link, and delay the first. */
    private static final int PIECES_IN_FLIGHT = 2;

    private ChainBcast() {}

    static Schedule plan(Call call, Tuning tuning) {
        Schedule.Builder schedule = new Schedule.Builder();
        Team chain = Team.hostByHost(call);
        Split pieces = Pieces.balanced(call, tuning, chain.size() - 2);
        int[] receives = postReceives(schedule, chain, pieces);
        int[] sends = new int[pieces.parts()];
        if (chain.position() < chain.size() - 1) {
            for (int piece = 0; piece < pieces.parts(); piece++) {
                if (!chain.isRoot()) {
                    schedule.await(receives[piece]);
                }
                if (piece >= PIECES_IN_FLIGHT) {
                    schedule.await(sends[piece - PIECES_IN_FLIGHT]);
                }
                sends[piece] = schedule.send(chain.ahead(1), pieces.part(piece), Step.SendProtocol.SYNCHRONOUS);
            }
        }
        return schedule.build("chain");
    }

    /** Returns a handle for each piece, or none at the root. */
    static int[] postReceives(Schedule.Builder schedule, Team chain, Split pieces) {
        int[] receives = new int[chain.isRoot() ? 0 : pieces.parts()];
        for (int piece = 0; piece < receives.length; piece++) {
            receives[piece] = schedule.receive(chain.ahead(-1), pieces.part(piece));
        }
        return receives;
    }
}
