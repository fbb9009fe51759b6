package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: α lg p + (p - 1)(nβ + nγ), by {@link Halving} along the borders of the blocks. If the operator does not commute
 * or p is no power of two, blocks finish at other ranks than their owners, and one more round delivers them.
 */
final class RecursiveHalvingReduceScatter {
    private RecursiveHalvingReduceScatter() {}

    static void plan(Draft draft) {
        Call call = draft.call;
        Hypercube cube = new Hypercube(draft, Members.all(call));
        // Reversing bits undoes itself, so this corner holds the blocks of the corner that holds its own.
        int opposite = call.commutative() ? cube.corner() : reversed(cube.corner(), cube.corners());
        int holder = cube.rankAt(opposite);
        if (cube.sitsOut()) {
            cube.delegate(draft.input());
            draft.steps.receive(holder, draft.output());
            return;
        }

        Slice workspace = draft.workspace();
        Halving.run(draft, cube, draft.input(), workspace, true, !call.commutative());
        if (holder != call.rank()) {
            draft.steps.receive(holder, draft.output());
        }
        for (int owner = cube.firstMember(opposite); owner < cube.firstMember(opposite + 1); owner++) {
            Slice block = Draft.within(workspace, call.inputBlock(owner));
            if (owner == call.rank()) {
                draft.steps.copy(block, draft.output());
            } else {
                draft.steps.send(owner, block);
            }
        }
    }

    private static int reversed(int corner, int corners) {
        return Integer.rotateLeft(Integer.reverse(corner), Integer.numberOfTrailingZeros(corners));
    }
}
