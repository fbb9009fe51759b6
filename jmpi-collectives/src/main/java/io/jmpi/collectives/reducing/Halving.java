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
        return run(draft, cube, own, workspace, false, true);
    }

    /**
     * Leaves this corner's piece in the workspace, and returns the rounds.
     *
     * @param alongBlocks gives each piece the blocks of one corner's members, in place of an equal share
     * @param nearestFirst keeps rank order, but gives each corner the piece whose number is its own with the bits
     *     reversed
     */
    static List<Round> run(
            Draft draft, Hypercube cube, Slice own, Slice workspace, boolean alongBlocks, boolean nearestFirst) {
        Schedule.Builder steps = draft.steps;
        List<Round> rounds = new ArrayList<>();
        Slice partial = cube.enter(own, workspace);
        int first = 0;
        for (int half = cube.corners() / 2; half > 0; half /= 2) {
            int bit = nearestFirst ? 1 << rounds.size() : half;
            int partner = cube.partner(bit);
            boolean keepsHigh = (cube.corner() & bit) != 0;
            long start = cut(draft, cube, first, alongBlocks);
            long middle = cut(draft, cube, first + half, alongBlocks);
            Slice low = Slice.input(start, middle - start);
            Slice high = Slice.input(middle, cut(draft, cube, first + 2 * half, alongBlocks) - middle);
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

    /** Where a piece starts in INPUT, or where the last ends. */
    private static long cut(Draft draft, Hypercube cube, int piece, boolean alongBlocks) {
        return alongBlocks && piece < cube.corners()
                ? draft.call.inputBlock(cube.firstMember(piece)).offset()
                : new Split(draft.input(), cube.corners()).start(piece);
    }
}
