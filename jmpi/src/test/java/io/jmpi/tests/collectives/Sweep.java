package io.jmpi.tests.collectives;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.tests.collectives.Reductions.Operator;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Checks collectives in every mode, with two buffers and in place, from every root. */
final class Sweep {
    private static final List<Operator> OPERATORS = List.of(Operator.values());
    private static final List<Mode> MODES = List.of(Mode.values());

    private Sweep() {}

    /** Every collective with every count, which is that of one rank's block. */
    static void run(Comm comm, int... counts) {
        Random shared = new Random(comm.size());
        for (int count : counts) {
            for (Operation operation : Operation.values()) {
                for (Mode mode : Mode.values()) {
                    for (int root = 0; root < (operation.isRooted() ? comm.size() : 1); root++) {
                        operation.check(new Trial(comm, mode, count, root, shared.nextInt()), draw(shared));
                    }
                }
            }
        }
    }

    /**
     * The operations that the job's settings name, with counts drawn from the seed. Each meets every operator, and an
     * empty count. A forced algorithm may refuse an operator that is not commutative.
     */
    static void runForced(Comm comm, Map<String, String> settings, long seed) {
        Random shared = new Random(seed);
        for (Operation operation : Operation.values()) {
            String algorithm = settings.get(operation.setting());
            if (algorithm == null) {
                continue;
            }
            int turn = shared.nextInt(OPERATORS.size());
            for (int root = 0; root < (operation.isRooted() ? comm.size() : 1); root++) {
                for (Mode mode : Mode.values()) {
                    int count = 1 + shared.nextInt(shared.nextBoolean() ? comm.size() : 150);
                    Operator operator = OPERATORS.get(turn++ % OPERATORS.size());
                    check(operation, algorithm, new Trial(comm, mode, count, root, shared.nextInt()), operator);
                }
                turn++;
                if (root == 0 || shared.nextInt(4) == 0) {
                    Mode mode = MODES.get(shared.nextInt(MODES.size()));
                    check(operation, algorithm, new Trial(comm, mode, 0, root, 0), draw(shared));
                }
            }
        }
    }

    private static void check(Operation operation, String algorithm, Trial trial, Operator operator) {
        try {
            operation.check(trial, operator);
        } catch (MpiException e) {
            if (e.errorClass() != ErrorClass.OP || operator != Operator.ORDERED_LAMBDA || algorithm.equals("auto")) {
                throw e;
            }
        }
    }

    private static Operator draw(Random shared) {
        return OPERATORS.get(shared.nextInt(OPERATORS.size()));
    }
}
