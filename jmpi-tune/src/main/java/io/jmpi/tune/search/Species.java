package io.jmpi.tune.search;

import io.jmpi.tune.schedule.Transfer;
import java.util.List;
import java.util.SplittableRandom;

/**
 * What a pattern brings to the {@link Search}. Several threads call it at once, so it is immutable. Its results depend on
 * its arguments alone, never on a clock.
 */
public interface Species<C extends Candidate> {
    /**
     * What new candidates aim at: fewer steps than the best schedule, and no fewer than the bound.
     *
     * @param best the shortest valid schedule so far
     */
    record Goal(int lowerBound, List<List<Transfer>> best) {
        public int mostSteps() {
            return best.size() - 1;
        }
    }

    /** A valid schedule, found quickly. */
    List<List<Transfer>> first();

    /** How many candidates live at once; it must not depend on the machine. */
    default int population() {
        return 8;
    }

    /**
     * A candidate without parents, which keeps {@code random}.
     *
     * @param serial counts these from 0, so that known constructions can come first
     */
    C create(Goal goal, int serial, SplittableRandom random);

    /**
     * A mutated child, which keeps {@code random}. The parents are only read; they may be one and the same, and may have
     * more steps than the goal allows.
     */
    C breed(Goal goal, C parent, C mate, SplittableRandom random);
}
