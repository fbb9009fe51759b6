package io.jmpi.launch.placement;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The hosts that salloc or sbatch granted, each with a slot for each of its tasks. */
public final class SlurmAllocation {
    private static final String NODES = "SLURM_JOB_NODELIST";
    private static final String TASKS = "SLURM_TASKS_PER_NODE";
    private static final String CPUS = "SLURM_JOB_CPUS_PER_NODE";

    private SlurmAllocation() {}

    /** Empty outside an allocation. */
    public static List<Host> hosts(Map<String, String> environment) throws PlacementException {
        String nodes = environment.getOrDefault(NODES, "");
        List<Host> hosts = new ArrayList<>();
        if (nodes.isBlank()) {
            return hosts;
        }
        String variable = environment.containsKey(TASKS) ? TASKS : CPUS;
        String counts = environment.getOrDefault(variable, "");
        try {
            List<String> names = new ArrayList<>();
            for (String part : NodeList.split(nodes)) {
                names.addAll(NodeList.expand(part));
                NodeList.checkSize(names.size());
            }
            List<Integer> slots = counts(counts);
            if (!slots.isEmpty() && slots.size() != names.size()) {
                throw new PlacementException(names.size() + " hosts have " + slots.size() + " counts");
            }
            for (int i = 0; i < names.size(); i++) {
                hosts.add(new Host(names.get(i), slots.isEmpty() ? 1 : slots.get(i), Host.UNLIMITED, Host.Kind.STRICT));
            }
            return hosts;
        } catch (PlacementException e) {
            throw new PlacementException(NODES + "=" + Host.quoted(nodes) + " with " + variable + "="
                    + Host.quoted(counts) + ": " + e.getMessage());
        }
    }

    /** Reads {@code 2(x3),1} as 2, 2, 2, 1. */
    private static List<Integer> counts(String text) throws PlacementException {
        List<Integer> counts = new ArrayList<>();
        for (String part : NodeList.split(text)) {
            int open = part.endsWith(")") ? part.indexOf("(x") : -1;
            int count = Host.count("a count", open < 0 ? part : part.substring(0, open), 0);
            int repeats = open < 0 ? 1 : Host.count("a repeat", part.substring(open + 2, part.length() - 1), 1);
            NodeList.checkSize(counts.size() + (long) repeats);
            for (int i = 0; i < repeats; i++) {
                counts.add(count);
            }
        }
        return counts;
    }
}
