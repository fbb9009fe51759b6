package io.jmpi.bench;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.List;

/** A rank of a benchmark's job. Rank 0 is timed, and prints. */
public final class BenchRank {
    private static final long WARM_UP_NANOS = 1_500_000_000;

    private BenchRank() {}

    static void main(String[] arguments) {
        run(Plan.ofArguments(arguments));
    }

    /** Joins the job that this process was launched in, and carries out the plan. */
    public static void run(Plan plan) {
        Mpi.run(world -> {
            if (world.size() < 2) {
                System.err.println("jmpi bench: the job has one rank. Start two or more, or leave out the launcher.");
                world.abort(2);
            }
            measure(world, plan);
        });
    }

    private static void measure(Comm world, Plan plan) {

        Table table = new Table(
                world.rank() == Operation.TIMED_RANK ? System.out : new PrintStream(OutputStream.nullOutputStream()));
        table.heading(plan, world.size());
        List<Scenario> scenarios = plan.scenarios();
        Computation computation = new Computation();
        computation.warmUp();
        for (Scenario scenario : scenarios) {
            new Trials(world, scenario, computation).warmUp(WARM_UP_NANOS / scenarios.size());
        }
        for (Scenario scenario : scenarios) {
            Trials trials = new Trials(world, scenario, computation);
            trials.prepare();
            switch (plan.benchmark()) {
                case OVERLAP -> table.row(scenario, Overlap.measure(trials));
                case PROGRESS -> table.row(scenario, Progress.measure(trials));
            }
        }
    }
}
