package io.jmpi.cli;

import io.jmpi.launch.JobSpec;
import io.jmpi.launch.RankSpec;
import io.jmpi.launch.placement.Host;
import io.jmpi.launch.placement.HostLists;
import io.jmpi.launch.placement.PlacementException;
import io.jmpi.launch.placement.Placer;
import io.jmpi.launch.placement.SlurmAllocation;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds how many ranks each program has, and the host of each. */
public final class RankHosts {
    /** Those of Open MPI, MPICH and Intel MPI, which Kubeflow's mpi-operator sets. */
    private static final List<String> HOSTFILE_VARIABLES =
            List.of("OMPI_MCA_orte_default_hostfile", "HYDRA_HOST_FILE", "I_MPI_HYDRA_HOST_FILE");

    private final List<Section> programs;
    private final Mapping mapping;
    /** By the options that name the hosts, so that programs with the same hosts do not both start at the first. */
    private final Map<String, Placer> placers = new LinkedHashMap<>();

    private final List<List<String>> placed = new ArrayList<>();
    private boolean thisHostOnly;

    private RankHosts(List<Section> programs, Mapping mapping) {
        this.programs = programs;
        this.mapping = mapping;
    }

    public static RankHosts of(List<Section> programs, Mapping mapping) throws Refusal {
        RankHosts hosts = new RankHosts(programs, mapping);
        int size = 0;
        for (Section program : programs) {
            try {
                Placer placer = hosts.placer(program.options());
                long ranks = hosts.ranks(program, placer);
                if (size + ranks > JobSpec.MAX_RANKS) {
                    throw Refusal.usage("a job has at most " + JobSpec.MAX_RANKS + " ranks, not " + (size + ranks)
                            + ". Ask for fewer with -n.");
                }
                hosts.placed.add(placer.place((int) ranks));
                size += (int) ranks;
            } catch (PlacementException e) {
                throw Refusal.usage(program.where() + e.getMessage());
            }
        }
        return hosts;
    }

    /** For each program, the hosts of its ranks. */
    public List<List<String>> placed() {
        return placed;
    }

    public int size() {
        int size = 0;
        for (List<String> ofProgram : placed) {
            size += ofProgram.size();
        }
        return size;
    }

    /** Each host of the job's lists once, even one that got no rank. */
    public List<String> names() {
        Set<String> names = new LinkedHashSet<>();
        for (Placer placer : placers.values()) {
            names.addAll(placer.names());
        }
        return List.copyOf(names);
    }

    /** Null if the programs have different lists of hosts. */
    @Nullable
    public Placer commonPlacer() {
        return placers.size() == 1 ? placers.values().iterator().next() : null;
    }

    private static List<Host> hostsIn(String file, String variable) throws Refusal {
        try {
            return HostLists.ofFile(file, ArgumentFiles.lines(file));
        } catch (Refusal | PlacementException e) {
            throw Refusal.usage(variable + " names the hostfile: " + e.getMessage());
        }
    }

    private long ranks(Section program, Placer placer) throws Refusal {
        Options.Given count = program.options().last(ExecOption.RANKS);
        if (count != null) {
            return count.number(1, JobSpec.MAX_RANKS);
        }
        boolean fillsHosts = programs.size() == 1 && (!thisHostOnly || mapping.hasRanksPerHost());
        return fillsHosts ? Math.max(1, placer.capacity()) : 1;
    }

    /** A program without hosts of its own has the first program's. */
    private Placer placer(Options own) throws Refusal, PlacementException {
        Options first = programs.getFirst().options();
        String file = (own.has(ExecOption.HOSTFILE) ? own : first).value(ExecOption.HOSTFILE);
        List<String> lists = new ArrayList<>();
        boolean hasOwnHosts = own.has(ExecOption.HOSTS) || own.has(ExecOption.HOSTFILE);
        for (Options.Given list : (hasOwnHosts ? own : first).all(ExecOption.HOSTS)) {
            lists.add(list.value());
        }
        String key = file + "\0" + lists;
        Placer placer = placers.get(key);
        if (placer == null) {
            List<Host> hosts = lists.isEmpty() ? List.of() : HostLists.ofList(String.join(",", lists));
            if (file != null) {
                List<Host> listed = HostLists.ofFile(file, ArgumentFiles.lines(file));
                hosts = hosts.isEmpty() ? listed : HostLists.select(hosts, listed);
            }
            placer = mapping.placer(hosts.isEmpty() ? unnamedHosts() : hosts);
            placers.put(key, placer);
        }
        return placer;
    }

    /** Slurm's, or else those of a hostfile that the environment names. */
    private List<Host> unnamedHosts() throws Refusal, PlacementException {
        List<Host> allocation = SlurmAllocation.hosts(System.getenv());
        for (String variable : HOSTFILE_VARIABLES) {
            String file = System.getenv().getOrDefault(variable, "").strip();
            if (allocation.isEmpty() && !file.isEmpty() && !file.equals("none")) {
                allocation = hostsIn(file, variable);
            }
        }
        thisHostOnly = allocation.isEmpty();
        return thisHostOnly
                ? List.of(
                        Host.withSlots(RankSpec.THIS_HOST, Runtime.getRuntime().availableProcessors()))
                : allocation;
    }
}
