package io.jmpi.collectives.reducing;

import io.jmpi.collectives.shape.Split;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import java.util.ArrayList;
import java.util.List;

/**
 * The phase in which neighbours in a {@link Hypercube} halve their range until each corner holds one finished piece.
 */
final class Halving {
    /** The slices are parts of the workspace. */
    record Round(int bit, int partner, Slice kept, Slice given) {}

    private Halving() {}

    /** Cuts INPUT into nearly equal pieces and goes to the nearest neighbour first. */
    static List<Round> evenly(Draft draft, Hypercube cube, Slice own, Slice workspace) {
        long[] cuts = new long[cube.corners() + 1];
        Split pieces = new Split(own, cube.corners());
        for (int piece = 0; piece < cuts.length; piece++) {
            cuts[piece] = pieces.start(piece);
        }
        return run(draft, cube, own, workspace, cuts, true);
    }

    /**
     * Leaves this corner's piece in the workspace, and returns the rounds.
     *
     * @param cuts where each piece starts, and where the last ends
     * @param nearestFirst keeps rank order, but gives each corner the piece whose number is its own with the bits
     *     reversed
     */
    static List<Round> run(Draft draft, Hypercube cube, Slice own, Slice workspace, long[] cuts, boolean nearestFirst) {
        Schedule.Builder steps = draft.steps;
        List<Round> rounds = new ArrayList<>();
        Slice partial = cube.enter(own, workspace);
        int first = 0;
        for (int half = cube.corners() / 2; half > 0; half /= 2) {
            int bit = nearestFirst ? 1 << rounds.size() : half;
            int partner = cube.partner(bit);
            boolean keepsHigh = (cube.corner() & bit) != 0;
            Slice low = Slice.input(cuts[first], cuts[first + half] - cuts[first]);
            Slice high = Slice.input(cuts[first + half], cuts[first + 2 * half] - cuts[first + half]);
            Slice kept = keepsHigh ? high : low;
            Slice given = keepsHigh ? low : high;

            steps.receiveReduce(partner, Draft.within(partial, kept), Draft.within(workspace, kept), keepsHigh);
            steps.send(partner, Draft.within(partial, given));
            steps.awaitAll();
            rounds.add(new Round(bit, partner, Draft.within(workspace, kept), Draft.within(workspace, given)));
            partial = workspace;
            first += keepsHigh ? half : 0;
        }
        steps.copy(partial, workspace);
        return rounds;
    }
}
