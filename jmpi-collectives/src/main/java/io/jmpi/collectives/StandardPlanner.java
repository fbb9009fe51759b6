package io.jmpi.collectives;

import io.jmpi.collectives.timetable.BlockExchange;
import io.jmpi.collectives.timetable.ScheduledCollectives;
import io.jmpi.core.schedule.Algorithm;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.ExchangePlanner;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.Schedule;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Plans with the schedule file or the algorithm that the settings choose, or else with the algorithm that {@link
 * Selection} names.
 */
final class StandardPlanner implements Planner {
    private final List<AlgorithmChoice> algorithms;
    private final Tuning tuning;
    private final @Nullable ScheduledCollectives files;

    /** The algorithms are by the operation's ordinal. */
    StandardPlanner(List<AlgorithmChoice> algorithms, Tuning tuning, @Nullable ScheduledCollectives files) {
        this.algorithms = List.copyOf(algorithms);
        this.tuning = tuning;
        this.files = files;
    }

    @Override
    public Schedule plan(Call call) {
        Schedule followed = files == null ? null : files.plan(call);
        if (followed != null) {
            return followed;
        }
        Algorithm chosen = choiceFor(call.collective()).of(call);
        return Catalogue.plan(
                chosen.name(),
                call,
                chosen.pieceBytes() == 0 ? tuning : new Tuning(chosen.pieceBytes(), tuning.radix()));
    }

    @SuppressWarnings("EnumOrdinal")
    private AlgorithmChoice choiceFor(Collective collective) {
        return algorithms.get(collective.ordinal());
    }

    @Override
    public List<Algorithm> contenders(Call call) {
        AlgorithmChoice choice = choiceFor(call.collective());
        boolean isFixed = choice.forces() || (files != null && files.plan(call) != null);
        return isFixed ? List.of() : Contenders.beside(choice.of(call), call);
    }

    @Override
    public List<Algorithm> variants(Call call, Algorithm algorithm) {
        return tuning.pieceBytes() > 0 ? List.of(algorithm) : Contenders.inPieces(algorithm, call);
    }

    @Override
    @SuppressWarnings("EnumOrdinal")
    public Planner preferring(Collective collective, Algorithm algorithm) {
        Rule rule = Rule.wherePossible(collective, algorithm.name()).inPieces(algorithm.pieceBytes());
        List<AlgorithmChoice> changed = new ArrayList<>(algorithms);
        changed.set(collective.ordinal(), choiceFor(collective).after(rule));
        return new StandardPlanner(changed, tuning, files);
    }

    @Override
    public Planner withoutFiles() {
        return files == null ? this : new StandardPlanner(algorithms, tuning, null);
    }

    @Override
    public void checkJob(int ranks) {
        if (files != null) {
            files.checkJob(ranks);
        }
    }

    @Override
    public long filesFingerprint() {
        return files == null ? 0 : files.fingerprint();
    }

    @Override
    public ExchangePlanner exchange(Path file, int ranks) {
        return BlockExchange.following(file, ranks);
    }

    @Override
    public ExchangePlanner exchange(int[] senders, int[] receivers, int ranks) {
        return BlockExchange.direct(senders, receivers, ranks);
    }
}
