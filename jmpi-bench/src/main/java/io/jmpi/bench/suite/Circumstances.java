package io.jmpi.bench.suite;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.bench.result.Machine;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** What a job ran on, and with which settings. */
final class Circumstances {
    private static final String SENT = ".frames.sent";
    private static final String PROVIDER = "fabric.provider.";

    private Circumstances() {}

    /** All ranks call it together. The transports are those whose counters show traffic, on any rank. */
    static Map<String, String> system(Comm world) {
        Buf<int[]> out = Buf.of(new int[1]);
        Buf<int[]> in = Buf.of(new int[1]);
        int ranks = world.size();
        // A neighbour shows the transport within a host, and the rank opposite the one between hosts.
        for (int distance : new int[] {1, ranks / 2}) {
            world.sendrecv(out, (world.rank() + distance) % ranks, 0, in, (world.rank() + ranks - distance) % ranks, 0);
        }
        List<String> transports = new ArrayList<>();
        List<String> providers = new ArrayList<>();
        world.counters().forEach((name, count) -> {
            if (name.endsWith(SENT) && count > 0) {
                transports.add(name.substring(0, name.length() - SENT.length()));
            } else if (name.startsWith(PROVIDER)) {
                providers.add(name.substring(PROVIDER.length()));
            }
        });
        Map<String, String> system = Machine.describe();
        try (Comm host = world.splitByHost(0)) {
            system.put("hosts", String.valueOf(world.allreduce(host.rank() == 0 ? 1 : 0, Op.SUM)));
        }
        system.put("transport", union(world, transports));
        system.put("provider", union(world, transports.contains("fabric") ? providers : List.of()));
        return system;
    }

    /** The selection, and this process's {@code jmpi.*} properties and {@code JMPI_*} variables, as they were given. */
    static Map<String, String> settings(Selection selection) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("benchmarks", Selection.join(selection.benchmarks()));
        settings.put("sizes", selection.sizes().isEmpty() ? "default" : Selection.join(selection.sizes()));
        settings.put("memory", Selection.join(selection.memories()));
        settings.put("milliseconds per point", String.valueOf(selection.millisPerPoint()));
        settings.put("validate", String.valueOf(selection.validate()));
        settings.put("flush cache", String.valueOf(selection.flushCache()));
        for (String name : new TreeSet<>(System.getProperties().stringPropertyNames())) {
            if (name.startsWith("jmpi.")) {
                settings.put(name, System.getProperty(name, ""));
            }
        }
        new TreeMap<>(System.getenv()).forEach((name, value) -> {
            if (name.startsWith("JMPI_")) {
                settings.put(name, value);
            }
        });
        settings.keySet().removeAll(List.of("jmpi.key", "JMPI_KEY")); // results are passed around
        return settings;
    }

    /** The algorithm that a setting forces on a collective, or empty. */
    static String forcedAlgorithm(String collective) {
        String name = "jmpi.collective." + collective;
        String given = System.getProperty(name, "");
        if (given.isBlank()) {
            given = System.getenv()
                    .getOrDefault(
                            name.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_'), "");
        }
        String algorithm = given.strip().toLowerCase(Locale.ROOT);
        return algorithm.equals("auto") ? "" : algorithm;
    }

    private static String union(Comm world, List<String> own) {
        Set<String> all = new TreeSet<>();
        for (String names : world.allgatherObjects(String.join(",", own))) {
            all.addAll(List.of(names.split(",", -1)));
        }
        all.remove("");
        return all.isEmpty() ? "none" : String.join(", ", all);
    }
}
