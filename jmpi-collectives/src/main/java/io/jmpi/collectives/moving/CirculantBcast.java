package io.jmpi.collectives.moving;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shape.Split;
import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;

/**
 * Cost: (lg p - 1 + k)(α + nβ / k) for k pieces, the fewest rounds possible when a rank sends one piece and receives
 * one in each. It follows a {@link CirculantPattern}.
 */
final class CirculantBcast {
    private CirculantBcast() {}

    static Schedule plan(Call call, Tuning tuning) {
        Schedule.Builder schedule = new Schedule.Builder();
        if (call.size() > 1) {
            CirculantPattern pattern = new CirculantPattern(call.size());
            spread(schedule, Team.all(call), pattern, Pieces.balanced(call, tuning, pattern.rounds() - 1));
        }
        return schedule.build("circulant");
    }

    private static void spread(Schedule.Builder schedule, Team team, CirculantPattern pattern, Split pieces) {
        int phase = pattern.rounds();
        int[] incoming = pattern.received(team.position());
        int[] outgoing = new int[phase];
        for (int round = 0; round < phase; round++) {
            outgoing[round] = pattern.received((team.position() + pattern.skip(round)) % team.size())[round];
        }

        // The last piece must open a phase, in which it stands in for all later ones, so the first phase starts late.
        int last = pieces.parts() - 1;
        int skipped = Math.floorMod(-last, phase);
        for (int time = skipped; time < skipped + last + phase; time++) {
            int round = time % phase;
            int firstNew = time - round - skipped;
            int skip = pattern.skip(round);
            int received = Math.min(firstNew + incoming[round], last);
            int sent = Math.min(firstNew + outgoing[round], last);
            if (received >= 0 && !team.isRoot()) {
                schedule.receive(team.ahead(-skip), pieces.part(received));
            }
            if (sent >= 0 && team.position() + skip != team.size()) {
                schedule.send(team.ahead(skip), pieces.part(sent));
            }
            schedule.awaitAll();
        }
    }
}
