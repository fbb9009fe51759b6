package io.jmpi.bench.suite;

import io.jmpi.Mpi;
import java.util.concurrent.atomic.AtomicBoolean;

/** A rank of a job that runs the suite. */
public final class SuiteRank {
    private SuiteRank() {}

    static void main(String[] arguments) {
        run(Selection.ofArguments(arguments), Handover.writingTo(System.out));
    }

    /** Joins the job that this process was launched in. Returns true on rank 0, the only one that calls the listener. */
    public static boolean run(Selection selection, Listener listener) {
        AtomicBoolean first = new AtomicBoolean();
        Mpi.run(world -> {
            if (world.size() < 2) {
                System.err.println("jmpi bench: the job has one rank. Start two or more, or leave out the launcher.");
                world.abort(2);
            }
            first.set(world.rank() == 0);
            try {
                Suite.run(world, selection, listener, System.out, System.err);
            } catch (ValidationFailure e) {
                System.err.println("jmpi bench: " + e.getMessage());
                world.abort(1);
            }
        });
        return first.get();
    }
}
