package io.jmpi.launch.host;

import io.jmpi.launch.Binding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The processors that this process may use, grouped into the cores or packages that ranks are bound to. */
final class Processors {
    private static final String ALLOWED = "Cpus_allowed_list:";

    private final List<List<Integer>> units;
    private final int unitsPerRank;

    /** If not 0, all units are divided among so many ranks. */
    private final int sharers;

    /** Null if the ranks are not to be bound. */
    static @Nullable Processors forRanks(Binding binding, int ranks) throws IOException {
        if (binding.unit() != Binding.Unit.SHARE) {
            return binding.unit() == Binding.Unit.NONE ? null : new Processors(binding, 0);
        }
        // Nobody asked for it, so it is no error where it cannot be done.
        if (ranks < 2 || !Files.isExecutable(Path.of("/usr/bin/taskset")) || !Files.exists(Path.of("/proc/self"))) {
            return null;
        }
        Processors shares = new Processors(Binding.cores(1), ranks);
        return ranks <= shares.units.size() ? shares : null;
    }

    private Processors(Binding binding, int sharers) throws IOException {
        if (!Files.exists(Path.of("/proc/self/status"))) {
            throw new IOException("binding ranks to processors takes Linux; run without it, or with --bind-to none");
        }
        this.sharers = sharers;
        SortedMap<Long, List<Integer>> byPlace = new TreeMap<>();
        for (int processor : allowed()) {
            long place = topology(processor, "physical_package_id", 0) << 32;
            if (binding.unit() == Binding.Unit.CORE) {
                // Core ids may repeat within a package; the first of a core's threads is unique.
                place += topology(processor, "thread_siblings_list", processor);
            }
            byPlace.computeIfAbsent(place, _ -> new ArrayList<>()).add(processor);
        }
        units = List.copyOf(byPlace.values());
        unitsPerRank = binding.coresPerRank();
        if (unitsPerRank > units.size()) {
            throw new IOException(unitsPerRank + " cores for each rank were asked for, of " + units.size());
        }
    }

    /** Ranks take the units in turn, and start over when there are more ranks than units. */
    SortedSet<Integer> of(int localRank) {
        SortedSet<Integer> processors = new TreeSet<>();
        int first = sharers == 0 ? localRank * unitsPerRank : localRank * units.size() / sharers;
        int end = sharers == 0 ? first + unitsPerRank : (localRank + 1) * units.size() / sharers;
        for (int unit = first; unit < end; unit++) {
            processors.addAll(units.get(unit % units.size()));
        }
        return processors;
    }

    /** An agent has only this module's jar, so it cannot ask the runtime. */
    private static List<Integer> allowed() throws IOException {
        List<Integer> processors = new ArrayList<>();
        for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
            if (line.startsWith(ALLOWED)) {
                for (String range : line.substring(ALLOWED.length()).strip().split(",", -1)) {
                    String[] ends = range.split("-", -1);
                    int last = Integer.parseInt(ends[ends.length - 1]);
                    for (int processor = Integer.parseInt(ends[0]); processor <= last; processor++) {
                        processors.add(processor);
                    }
                }
            }
        }
        return processors;
    }

    /** The first number in a file of the kernel's, which some containers and virtual machines lack. */
    private static long topology(int processor, String name, int otherwise) {
        try {
            String text = Files.readString(Path.of("/sys/devices/system/cpu/cpu" + processor, "topology", name));
            return Long.parseLong(text.strip().replace('-', ',').split(",", -1)[0]);
        } catch (IOException | NumberFormatException e) {
            return otherwise;
        }
    }
}
