package io.jmpi.collectives.moving;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shape.Split;
import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import io.jmpi.core.schedule.Step;

/**
 * Cost: about (p - 1) α to set up, and then nβ (1 + (p - 2) / k) for k pieces. The chain of {@link ChainBcast} is set
 * up once, with one handshake per link, and each rank then forwards the pieces as they arrive, with none.
 *
 * <p>A rank tells its predecessor that it is ready once it has posted all its receives and its successor is ready. The
 * handshake starts at the receiving end of a link because messages match in order: one that came down the chain would
 * have to be received before the receives of the pieces were posted.
 */
final class CircuitBcast {
    private CircuitBcast() {}

    static Schedule plan(Call call, Tuning tuning) {
        Schedule.Builder schedule = new Schedule.Builder();
        Team chain = Team.hostByHost(call);
        Split pieces = Pieces.streamed(call, tuning);
        boolean forwards = chain.position() < chain.size() - 1;

        int[] receives = ChainBcast.postReceives(schedule, chain, pieces);
        if (forwards) {
            schedule.await(schedule.receive(chain.ahead(1), Slice.EMPTY));
        }
        if (!chain.isRoot()) {
            schedule.send(chain.ahead(-1), Slice.EMPTY, Step.SendProtocol.SYNCHRONOUS);
        }

        for (int piece = 0; forwards && piece < pieces.parts(); piece++) {
            if (!chain.isRoot()) {
                schedule.await(receives[piece]);
            }
            schedule.send(chain.ahead(1), pieces.part(piece), Step.SendProtocol.READY);
        }
        return schedule.build("circuit");
    }
}
