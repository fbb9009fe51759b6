package io.jmpi.launch.remote;

import io.jmpi.launch.Launcher;
import io.jmpi.launch.RankCache;
import io.jmpi.launch.placement.SlurmGpus;
import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The commands of ssh and srun. No word of the user's program is ever part of one. */
final class Shells {
    /**
     * What srun would inherit from the allocation. An agent is not one of its tasks: srun refuses some of these beside
     * one task a node, and the others would confine all of a host's ranks to one task's share, or garble the link.
     */
    private static final List<String> OF_THE_USERS_TASKS = List.of(
            "SLURM_NTASKS_PER_GPU",
            "SLURM_NTASKS_PER_TRES",
            "SLURM_NTASKS_PER_CORE",
            "SLURM_NTASKS_PER_SOCKET",
            "SLURM_DISTRIBUTION",
            "SLURM_HOSTFILE",
            "SLURM_CPUS_PER_TASK",
            "SRUN_CPUS_PER_TASK",
            "SLURM_CPUS_PER_GPU",
            "SLURM_GPUS",
            "SLURM_GPUS_PER_SOCKET",
            "SLURM_GPUS_PER_TASK",
            "SLURM_TRES_PER_TASK",
            "SLURM_GPU_BIND",
            "SLURM_TRES_BIND",
            "SLURM_LABELIO",
            "SLURM_UNBUFFEREDIO",
            "SLURM_STDINMODE",
            "SLURM_STDOUTMODE",
            "SLURM_STDERRMODE");

    private static final int CONNECT_SECONDS = 20;

    /** Less, since the launcher tries next. */
    private static final int AGENTS_CONNECT_SECONDS = 10;

    private final Launcher.Kind kind;
    private final List<String> program;
    private final SlurmGpus gpus;
    private final String header = System.getProperty("java.home") + "\n"
            + Runtime.version().feature() + "\n" + System.getProperty(RankCache.FOLDER_PROPERTY, "") + "\n";

    Shells(Launcher launcher) {
        boolean allocated = System.getenv("SLURM_JOB_ID") != null;
        Launcher.Kind automatic = allocated && launcher.command().isEmpty() ? Launcher.Kind.SLURM : Launcher.Kind.SSH;
        kind = launcher.kind() == Launcher.Kind.AUTO ? automatic : launcher.kind();
        List<String> usual = List.of(kind == Launcher.Kind.SLURM ? "srun" : "ssh");
        program = kind == Launcher.Kind.FORK ? List.of() : launcher.command().isEmpty() ? usual : launcher.command();
        gpus = SlurmGpus.of(useSlurm() ? System.getenv() : Map.of());
    }

    static boolean isHostName(String host) {
        return !host.isEmpty() && !host.startsWith("-");
    }

    boolean useSlurm() {
        return kind == Launcher.Kind.SLURM;
    }

    Shell on(String host, int timeoutSeconds, boolean fromLauncher) {
        if (useSlurm()) {
            return srun(List.of(host), List.of());
        }
        List<String> options = new ArrayList<>();
        if (kind == Launcher.Kind.SSH) {
            // Of two values for an option ssh takes the first, so the user's own win.
            if (new File(program.getFirst()).getName().equals("ssh")) {
                options.addAll(List.of("-T", "-x", "-oBatchMode=yes"));
                options.add("-oConnectTimeout=" + (fromLauncher ? CONNECT_SECONDS : AGENTS_CONNECT_SECONDS));
                // ssh must not give up before the heartbeat does.
                options.addAll(
                        List.of("-oServerAliveInterval=15", "-oServerAliveCountMax=" + (timeoutSeconds / 15 + 4)));
            }
            options.add(host);
        }
        return shell(options, List.of());
    }

    /** A shell on each of these nodes. All get the same input, and none ends because another has. */
    Shell onAll(List<String> hosts) {
        return srun(hosts, List.of("--label", "--input=all", "--no-kill", "--kill-on-bad-exit=0", "--wait=0"));
    }

    private Shell srun(List<String> hosts, List<String> further) {
        List<String> options = new ArrayList<>(further);
        options.addAll(List.of("--nodes=" + hosts.size(), "--ntasks=" + hosts.size(), "--ntasks-per-node=1"));
        options.add("--nodelist=" + String.join(",", hosts));
        if (gpus.onEachOf(hosts) > 0) {
            options.add("--gpus-per-node=" + gpus.onEachOf(hosts));
        }
        options.addAll(List.of("--overlap", "--mpi=none", "--cpu-bind=none", "--export=ALL", "--chdir=/"));
        return shell(options, OF_THE_USERS_TASKS);
    }

    private Shell shell(List<String> options, List<String> unset) {
        List<String> command = new ArrayList<>(program);
        command.addAll(options);
        command.add("/bin/sh");
        return new Shell(program.isEmpty() ? "sh" : program.getFirst(), command, unset, header);
    }
}
