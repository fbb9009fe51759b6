package io.jmpi.cli;

import java.util.List;
import java.util.Locale;

/** The older {@code mpi.*} APIs. They share class names, so a program gets one of them, and only if it asks. */
enum Compat {
    OPENMPI("Open MPI's Java binding"),
    MPJ("MPJ Express, whose main gets three arguments before its own"),
    MPIJAVA("mpiJava 1.2, whose main gets only its own");

    /** Runs a main class with the three arguments that MPJ Express puts first. */
    static final String MPJ_STARTER = "io.jmpi.compat.mpj.Starter";

    private final String description;

    Compat(String description) {
        this.description = description;
    }

    static Compat named(String name) throws Refusal {
        for (Compat compat : values()) {
            if (compat.word().equalsIgnoreCase(name.strip())) {
                return compat;
            }
        }
        throw Refusal.usage("--compat takes openmpi, mpj or mpijava, not \"" + name + "\"");
    }

    /** The jars of a rank, with this API's. */
    List<String> classPath() {
        List<String> jars = Installation.rankClassPath();
        jars.add(Installation.cliJar()
                .resolveSibling("compat/jmpi-compat-" + word() + ".jar")
                .toString());
        return jars;
    }

    String advice() {
        return "add --compat " + word() + " if it was written for " + description;
    }

    private String word() {
        return name().toLowerCase(Locale.ROOT);
    }
}
