package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** What the director of any scenario needs: it lets a cluster run, and reports a fault so that it can be replayed. */
final class Stage {
    private static final int EVENTS_SHOWN = 25;

    final Run run;
    final Cluster cluster;

    private long boardWaitsEnded;

    Stage(Run run, Cluster cluster) {
        this.run = run;
        this.cluster = cluster;
    }

    /** Runs the scenario of a test class, and then ends all threads. */
    void perform(String test, long seed, Runnable scenario) {
        try {
            scenario.run();
        } catch (RuntimeException | AssertionError e) {
            Throwable fault = errorInAnEngine().orElse(e);
            StringBuilder report = new StringBuilder("seed " + seed + ": " + fault);
            report.append("\nReplay: mvn -Dquick package -pl jmpi -am -Dsurefire.failIfNoSpecifiedTests=false")
                    .append(" -Dtest='" + test + "#seedsPass' -Djmpitest.seed=" + seed + "\n")
                    .append(cluster)
                    .append("\nThe last events:");
            for (Run.Event event : run.trace.subList(Math.max(0, run.now() - EVENTS_SHOWN), run.now())) {
                report.append("\n  ").append(event);
            }
            throw new AssertionError(report.toString(), fault);
        } finally {
            run.turns.unwind();
        }
    }

    /** An engine keeps a failed assertion to itself, and fails its rank. */
    private Optional<Throwable> errorInAnEngine() {
        return cluster.ranks.stream()
                .<Throwable>flatMap(rank -> Stream.ofNullable(rank.floors.engine.health.fatal))
                .findFirst();
    }

    /** Returns false if all has fallen silent first. */
    boolean playUntil(BooleanSupplier condition) {
        do {
            run.turns.play(condition);
            require(errorInAnEngine().isEmpty(), () -> "an engine has met an error");
        } while (!condition.getAsBoolean() && cluster.progress.equals("dedicated") && noteMovesOnBoards());
        return condition.getAsBoolean();
    }

    /** Rounds on a board are no events, so dedicated pollers, which nobody wakes, may use up their naps amid a call. */
    private boolean noteMovesOnBoards() {
        long before = boardWaitsEnded;
        boardWaitsEnded = cluster.ranks.stream()
                .mapToLong(rank -> rank.floors.engine.progress.memoryWaitsEnded())
                .sum();
        if (boardWaitsEnded != before) {
            run.record(-1, "boards have moved", -1, boardWaitsEnded);
        }
        return boardWaitsEnded != before;
    }
}
