package io.jmpi.cli;

import io.jmpi.Mpi;
import io.jmpi.launch.RankJvm;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** The files that came with the commands: {@code jmpi-cli.jar} and its libraries. */
public final class Installation {
    private static final List<String> RANK_ARTIFACTS = List.of(
            "jmpi-api",
            "jmpi-core",
            "jmpi-collectives",
            "jmpi-fabric",
            "jmpi-native",
            "jmpi-text",
            "jmpi-trace",
            "jmpi-profile",
            "jna-jpms");
    private static final List<String> READER_ARTIFACTS = List.of("commons-io", "gson");

    private Installation() {}

    /** The jars that a rank needs, and none of the tools'. The API comes first. */
    static List<String> rankClassPath() {
        return jars(RANK_ARTIFACTS);
    }

    /** The annotations of nullness in the API, which a compiler of Kotlin wants to see. */
    static List<String> annotationClassPath() {
        return jars(List.of("jspecify"));
    }

    /** The libraries with which a rank reads a profile or a schedule. They go last, since a program may bring its own. */
    static List<String> readerClassPath() {
        return jars(READER_ARTIFACTS);
    }

    private static List<String> jars(List<String> artifacts) {
        Path lib = libraries();
        List<String> jars = new ArrayList<>();
        for (String artifact : artifacts) {
            jars.add(lib.resolve(artifact + ".jar").toString());
        }
        return jars;
    }

    public static String version() {
        return Mpi.libraryVersion();
    }

    /** The folder of the other jars: in the archive the one that holds the commands' jar, in a checkout one beside it. */
    public static Path libraries() {
        Path folder = Objects.requireNonNull(cliJar().getParent());
        return folder.endsWith("lib") ? folder : folder.resolve("lib");
    }

    /** The words that start jmpiexec. bin/jmpi names the script, whose time and JVM options are part of a user's run. */
    public static List<String> jmpiexec() {
        String script = System.getProperty("io.jmpi.cli.jmpiexec");
        return script != null
                ? List.of(script)
                : List.of(RankJvm.java(), "-cp", System.getProperty("java.class.path"), JmpiExec.class.getName());
    }

    public static Path cliJar() {
        try {
            return Path.of(Installation.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toURI());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }
}
