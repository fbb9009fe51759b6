package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (α + nβ + nγ) lg p. In round k each rank takes in the result of the rank 2^k behind, which doubles the run of
 * ranks that its own covers. An exclusive scan first shifts the operands on by one rank, for α + nβ more.
 */
final class RecursiveDoublingScan {
    private RecursiveDoublingScan() {}

    static void inclusive(Draft draft) {
        scanFrom(draft, 0, draft.input());
    }

    static void exclusive(Draft draft) {
        Call call = draft.call;
        boolean sends = call.rank() < call.size() - 1;
        Slice shifted = draft.output();
        if (call.rank() > 0) {
            if (sends && call.inPlace()) {
                shifted = draft.steps.scratch(call.count());
            }
            draft.steps.receive(call.rank() - 1, shifted);
        }
        if (sends) {
            draft.steps.send(call.rank() + 1, draft.input());
        }
        if (call.rank() > 0) {
            draft.steps.awaitAll();
            scanFrom(draft, 1, shifted);
        }
    }

    /** An inclusive scan among the ranks from the first onwards. */
    private static void scanFrom(Draft draft, int first, Slice own) {
        Schedule.Builder steps = draft.steps;
        int size = draft.call.size();
        Slice output = draft.output();
        Slice partial = own;
        for (int distance = 1; distance < size - first; distance *= 2) {
            int source = draft.call.rank() - distance;
            int target = draft.call.rank() + distance;
            if (source >= first) {
                if (target < size) {
                    draft.sendAndCombine(target, source, partial, output);
                } else {
                    steps.await(steps.receiveReduce(source, partial, output, true));
                }
                partial = output;
            } else if (target < size) {
                steps.send(target, partial);
            }
        }
        if (!draft.isSame(partial, output)) {
            steps.copy(partial, output);
        }
    }
}
