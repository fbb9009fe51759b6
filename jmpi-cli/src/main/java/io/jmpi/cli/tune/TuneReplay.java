package io.jmpi.cli.tune;

import io.jmpi.cli.Refusal;
import io.jmpi.cli.options.Quantity;
import io.jmpi.cli.options.ReplayOptions;
import io.jmpi.profile.ProfileWriter;
import io.jmpi.tune.replay.Recording;
import io.jmpi.tune.replay.SimulatedTuning;
import io.jmpi.tune.session.TuningProblem;
import io.jmpi.tune.trace.Summary;
import io.jmpi.tune.trace.Trace;
import io.jmpi.tune.trace.TraceFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Tunes replays of a trace, which is given or comes from one run of a command. */
final class TuneReplay implements TuneTarget {
    /** The networks to choose among, each with the recording's ranks on it. */
    interface Networks {
        List<SimulatedTuning.Candidate> of(Recording recording) throws Refusal;
    }

    private final @Nullable TuneCommand command;
    private final ReplayOptions replay;
    private final Networks networks;
    private final String subject;
    private @Nullable Trace trace;
    private @Nullable SimulatedTuning tuning;

    /** Without a command, {@code replay} names the trace. */
    TuneReplay(@Nullable TuneCommand command, ReplayOptions replay, String options, Networks networks)
            throws Refusal, IOException {
        this.command = command;
        this.replay = replay;
        this.networks = networks;
        if (command == null) {
            trace = TraceFiles.open(Objects.requireNonNull(replay.folder()));
            // The length tells a search that resumes whether the folder now holds another trace.
            long nanos = trace.ranks().stream().mapToLong(Trace.Rank::end).max().orElse(0);
            subject = options + " (recorded in " + Quantity.time(nanos * 1e-9) + ")";
        } else {
            command.checked();
            subject = options + " -- " + command;
        }
    }

    @Override
    public String subject() {
        return subject;
    }

    @Override
    public TuningProblem prepare(Path folder) throws Refusal, IOException, InterruptedException {
        Trace recorded = command == null
                ? Objects.requireNonNull(trace)
                : TraceFiles.open(new ApplicationRuns(command, null, folder).trace(Double.POSITIVE_INFINITY));
        Recording recording = replay.load("tune", recorded);
        tuning = new SimulatedTuning(recording, Summary.of(recorded), networks.of(recording), replay.computeScale());
        return tuning.problem();
    }

    @Override
    public String shown(String name, String value) {
        return Objects.requireNonNull(tuning).shown(name, value);
    }

    @Override
    public String profile(Map<String, String> changes, List<String> heading, Map<String, String> notes) {
        SimulatedTuning prepared = Objects.requireNonNull(tuning);
        List<String> comments = new ArrayList<>(heading);
        comments.add("It assumes this network, which no profile can set: " + prepared.network(changes));
        notes.forEach((name, note) -> comments.add(name + ": " + note));
        return ProfileWriter.text(prepared.entries(changes), comments);
    }
}
