package io.jmpi.cli.options;

import io.jmpi.cli.Refusal;
import io.jmpi.tune.replay.Recording;
import io.jmpi.tune.trace.Trace;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Which trace the simulator replays, and how. */
public final class ReplayOptions {
    private static final double LARGEST_SCALE = 1e6;

    @Option(names = "--trace", paramLabel = "DIR", description = "Replay a trace from jmpiexec --trace.")
    private @Nullable Path folder;

    @Option(
            names = "--compute-scale",
            paramLabel = "FACTOR",
            description = "Multiplies the trace's time between calls; 0 leaves only communication. Default: 1.")
    private @Nullable String scale;

    public @Nullable Path folder() {
        return folder;
    }

    public boolean shapesTheReplay() {
        return scale != null;
    }

    public double computeScale() throws Refusal {
        double factor;
        try {
            factor = scale == null ? 1 : Double.parseDouble(scale);
        } catch (NumberFormatException e) {
            factor = Double.NaN;
        }
        if (!(factor >= 0 && factor <= LARGEST_SCALE)) {
            throw Refusal.usage("--compute-scale takes a number from 0 to 1000000, such as 0.5, not \"" + scale + "\"");
        }
        return factor;
    }

    /** Tells the user what a replay leaves out. */
    public Recording load(String command, Trace trace) throws IOException {
        Recording recording = new Recording(trace);
        recording.warnings().forEach(warning -> System.err.println("jmpi " + command + ": " + warning));
        return recording;
    }
}
