package io.jmpi.launch;

import io.jmpi.core.bootstrap.SpawnRequest;
import io.jmpi.launch.pmi.ControlService;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Leads what the ranks of one world ask through {@link io.jmpi.core.bootstrap.JobControl} to whoever decides it. */
record WorldControl(Attempt attempt, World world) implements ControlService.Control {
    @Override
    public void survive() {
        // A spawned world does not decide for the job.
        if (world.isFirst()) {
            attempt.casualties.survive();
        }
    }

    @Override
    public void accuse(int rank, String worldId, int accused, String cause) {
        attempt.casualties.accusations().add(new RankId(world.id, rank), new RankId(worldId, accused), cause);
    }

    @Override
    public @Nullable String call(int rank, String verb, Iterator<String> words) {
        JobNames names = attempt.names;
        return switch (verb) {
            case "spawn" -> attempt.spawn(world, rank, SpawnRequest.fromWords(words));
            case "spawned" -> attempt.whySpawnFailed(words.next());
            case "ready" -> {
                world.supervisor.endProbation();
                yield null;
            }
            case "publish" -> {
                names.publish(new RankId(world.id, rank), words.next(), words.next(), words.next());
                yield null;
            }
            case "unpublish" ->
                names.unpublish(words.next(), words.next(), words.hasNext() ? words.next() : null) ? "removed" : null;
            case "lookup" -> names.lookup(words.next(), words.next());
            default -> throw new IllegalArgumentException("jmpiexec cannot " + verb);
        };
    }

    @Override
    public String reportAllWorlds() throws InterruptedException {
        StringBuilder text = new StringBuilder();
        List<World> worlds = attempt.worlds();
        for (World each : worlds) {
            text.append(each.prefix().isEmpty() ? "" : each.prefix().strip() + "\n")
                    .append(each.monitor.report());
        }
        return text.toString();
    }
}
