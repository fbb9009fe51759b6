package io.jmpi.tune.ensemble;

import java.util.List;
import java.util.random.RandomGenerator;

/** A way to propose points. It keeps no state but reads the table, so a resumed search goes on as it would have. */
interface Technique {
    String name();

    /**
     * Gives the genes of a candidate, which may turn out to have been tried.
     *
     * @param ranked the results, best first; at least one
     */
    int[][] propose(List<Table.Row> ranked, RandomGenerator random);
}
