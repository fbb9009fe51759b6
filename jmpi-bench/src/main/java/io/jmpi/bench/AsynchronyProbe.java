package io.jmpi.bench;

import io.jmpi.Comm;
import io.jmpi.Request;
import java.util.function.Supplier;

/** Overlap and progress of any non-blocking operation, as rank 0 sees them. All ranks call each method together. */
public final class AsynchronyProbe {
    private final Trials trials;

    /** Warms up for so long, and fits the trials to the operation, which {@code start} starts on each rank. */
    public AsynchronyProbe(Comm world, Supplier<Request> start, boolean rankZeroFirst, long warmUpNanos) {
        Computation computation = new Computation();
        computation.warmUp();
        trials = new Trials(world, start, rankZeroFirst, computation);
        trials.warmUp(warmUpNanos);
        trials.prepare();
    }

    public Overlap overlap() {
        return Overlap.measure(trials);
    }

    public Progress progress() {
        return Progress.measure(trials);
    }

    /** How many runs stand behind each time. */
    public int samples() {
        return trials.runs();
    }
}
