package io.jmpi.launch;

import java.util.List;

/**
 * How the agents of other hosts are started.
 *
 * @param command the executable to use in place of {@code ssh} or {@code srun}, with options of its own; or empty
 */
public record Launcher(Kind kind, List<String> command) {
    public static final Launcher AUTO = new Launcher(Kind.AUTO, List.of());

    public enum Kind {
        /** {@link #SLURM} inside an allocation, else {@link #SSH}. */
        AUTO,
        SSH,
        SLURM,
        /** Every host's agent runs on this host. */
        FORK
    }

    public Launcher {
        command = List.copyOf(command);
    }
}
