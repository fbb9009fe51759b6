package io.jmpi.launch;

import java.util.List;

/**
 * How the agents of other hosts are started.
 *
 * @param command the executable to use in place of {@code ssh} or {@code srun}, with options of its own; or empty
 * @param fanOut how many agents the launcher, and each agent, has as its children
 * @param reports whether each world ends with a {@link LaunchReport}
 */
public record Launcher(Kind kind, List<String> command, int fanOut, boolean reports) {
    /** Two levels then hold 1,056 hosts. */
    public static final int USUAL_FAN_OUT = 32;

    public static final Launcher AUTO = new Launcher(Kind.AUTO, List.of(), USUAL_FAN_OUT, false);

    public enum Kind {
        /** {@link #SLURM} inside an allocation, else {@link #SSH}. */
        AUTO,
        SSH,
        SLURM,
        /** Every host's agent runs on this host. */
        FORK
    }

    public Launcher {
        if (fanOut < 1) {
            throw new IllegalArgumentException("no tree has a fan-out of " + fanOut);
        }
        command = List.copyOf(command);
    }
}
