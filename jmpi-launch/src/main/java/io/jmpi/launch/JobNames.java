package io.jmpi.launch;

import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.NameFiles;
import io.jmpi.launch.host.NameReaper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The names that the ranks of all worlds have published. None outlives its rank, or the launcher. */
final class JobNames implements AutoCloseable {
    private record Name(String folder, String text) {}

    private final String owner;
    private final Map<Name, RankId> publishers = new HashMap<>();
    private final Map<String, NameReaper> reapers = new HashMap<>();

    JobNames(String owner) {
        this.owner = owner;
    }

    synchronized void publish(RankId publisher, String folder, String name, String port) {
        NameFiles files = filesIn(folder);
        if (!reapers.containsKey(folder)) {
            try {
                reapers.put(folder, new NameReaper(folder, owner));
            } catch (IOException e) {
                // A name whose launcher has ended is ignored, and removed by the next to look it up.
            }
        }
        files.add(name, port);
        publishers.put(new Name(folder, name), publisher);
    }

    synchronized boolean unpublish(String folder, String name, @Nullable String port) {
        boolean removed = filesIn(folder).remove(name, port);
        if (removed) {
            publishers.remove(new Name(folder, name));
        }
        return removed;
    }

    @Nullable
    String lookup(String folder, String name) {
        return filesIn(folder).find(name);
    }

    synchronized void withdrawAll(Predicate<RankId> ofPublisher) {
        for (Name name : List.copyOf(publishers.keySet())) {
            if (ofPublisher.test(publishers.get(name))) {
                publishers.remove(name);
                try {
                    filesIn(name.folder()).remove(name.text(), null);
                } catch (MpiException e) {
                    // The job's own outcome matters more than a file that could not be removed.
                }
            }
        }
    }

    @Override
    public synchronized void close() {
        if (!publishers.isEmpty()) {
            withdrawAll(_ -> true);
        }
        for (NameReaper reaper : reapers.values()) {
            reaper.close();
        }
    }

    private NameFiles filesIn(String folder) {
        return new NameFiles(Path.of(folder), owner);
    }
}
