package io.jmpi.launch.host;

import io.jmpi.core.bootstrap.JobControl;
import io.jmpi.launch.Binding;
import io.jmpi.launch.Program;
import io.jmpi.launch.RankJvm;
import io.jmpi.launch.RankSpec;
import java.io.File;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** The command, variables and working folder of one rank. */
final class RankProcess {
    static final String JOB_VARIABLE = "JMPIEXEC_JOB";

    /** Moves HotSpot's own use of SIGUSR2 to a real-time signal, which only Linux has. start.sh sets the same. */
    private static final String HOTSPOT_SIGNAL_VARIABLE = "_JAVA_SR_SIGNUM";

    private static final String HOTSPOT_SIGNAL = "58";

    private final HostPlan plan;
    private final RankSpec spec;
    private final int localRank;
    private final ProcessBuilder builder = new ProcessBuilder();
    private final Map<String, String> environment = builder.environment();

    RankProcess(HostPlan plan, int rank, int localRank, Map<String, String> inherited) {
        this.plan = plan;
        this.spec = Objects.requireNonNull(plan.ranks().get(rank));
        this.localRank = localRank;
        inherit(inherited);
        environment.putAll(spec.environment());
        if (System.getProperty("os.name").equals("Linux")) {
            environment.putIfAbsent(HOTSPOT_SIGNAL_VARIABLE, HOTSPOT_SIGNAL);
        }
        set(JOB_VARIABLE, plan.jobId());
        setBoth("PMI_RANK", "OMPI_COMM_WORLD_RANK", rank);
        setBoth("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", plan.jobSize());
        setBoth("MPI_LOCALRANKID", "OMPI_COMM_WORLD_LOCAL_RANK", localRank);
        setBoth("MPI_LOCALNRANKS", "OMPI_COMM_WORLD_LOCAL_SIZE", plan.ranks().size());
        set("OMPI_COMM_WORLD_NODE_RANK", Integer.toString(localRank));
    }

    void set(String name, String value) {
        environment.put(name, value);
    }

    Process start(@Nullable Processors processors, Redirect input) throws IOException {
        String folder = spec.folder();
        if (folder != null) {
            if (!new File(folder).isDirectory()) {
                throw new IOException("the working folder " + folder + " does not exist");
            }
            builder.directory(new File(folder));
            set("PWD", folder);
        }
        List<String> command = new ArrayList<>();
        int ownProcessors = 0;
        if (processors != null
                && (spec.program() instanceof Program.Java || plan.binding().unit() != Binding.Unit.SHARE)) {
            Set<Integer> bound = processors.of(localRank);
            StringJoiner list = new StringJoiner(",");
            bound.forEach(processor -> list.add(processor.toString()));
            command.addAll(List.of("taskset", "-c", list.toString()));
            ownProcessors = plan.binding().unit() == Binding.Unit.CORE ? bound.size() : 0;
        }
        // A switch on types would link a call site, which the launcher's start-up cannot afford.
        if (spec.program() instanceof Program.Java java) {
            int ranksOnHost = plan.ranks().size() + plan.otherRanks();
            command.addAll(RankJvm.command(java, ranksOnHost, ownProcessors, environment));
        } else if (spec.program() instanceof Program.Executable executable) {
            command.add(onPath(executable.words().getFirst()));
            command.addAll(executable.words().subList(1, executable.words().size()));
        }
        return builder.command(command).redirectInput(input).start();
    }

    /** Leaves equal values in place, since the JDK then passes on even bytes that it cannot decode. */
    private void inherit(Map<String, String> inherited) {
        for (Map.Entry<String, String> variable : inherited.entrySet()) {
            if (!variable.getValue().equals(System.getenv(variable.getKey()))) {
                set(variable.getKey(), variable.getValue());
            }
        }
        for (Iterator<String> names = environment.keySet().iterator(); names.hasNext(); ) {
            String name = names.next();
            // A job started from inside another launcher's job must not join that one.
            if (name.startsWith("PMI_")
                    || name.startsWith("PMIX_")
                    || name.equals(JobControl.PARENT_VARIABLE)
                    || !inherited.containsKey(name)) {
                names.remove();
            }
        }
    }

    /** The JDK would search this process's PATH, not the rank's. */
    private String onPath(String name) {
        String path = environment.get("PATH");
        if (path != null && !name.contains("/") && !path.equals(System.getenv("PATH"))) {
            for (String folder : path.split(":", -1)) {
                File file = new File(folder.isEmpty() ? "." : folder, name);
                if (file.isFile() && file.canExecute()) {
                    return file.getAbsolutePath();
                }
            }
        }
        return name;
    }

    private void setBoth(String name, String otherName, int value) {
        set(name, Integer.toString(value));
        set(otherName, Integer.toString(value));
    }
}
