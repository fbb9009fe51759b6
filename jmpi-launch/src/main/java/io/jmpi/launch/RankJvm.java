package io.jmpi.launch;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** How to start a JVM so that it runs a rank at full speed. */
public final class RankJvm {
    /** The rest is left for native memory, shared memory and the system. */
    private static final int HEAP_PERCENT_OF_HOST = 75;

    private static final List<String> COLLECTORS = List.of("G1", "Serial", "Parallel", "Z", "Shenandoah", "Epsilon");
    private static final List<String> OPTION_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    /** Inlined into each of the program's methods, the path of a message takes longer to compile than to run in a short job. */
    private static final List<String> COMPILED_ONCE = List.of(
            "-XX:CompileCommand=quiet",
            "-XX:CompileCommand=dontinline,io.jmpi.core.operation.DirectGateway::*",
            "-XX:CompileCommand=dontinline,io.jmpi.core.comm.BoardCollectives::repeat",
            "-XX:CompileCommand=dontinline,io.jmpi.core.comm.Blueprints::*",
            "-XX:CompileCommand=dontinline,io.jmpi.core.comm.Splitting::*",
            "-XX:CompileCommand=dontinline,io.jmpi.core.progress.Waiter::*",
            "-XX:CompileCommand=dontinline,io.jmpi.core.shm.RingReader::deliver",
            "-XX:CompileCommand=dontinline,io.jmpi.fabric.FabricTransport::*",
            "-XX:CompileCommand=dontinline,io.jmpi.fabric.Inbox::deliver",
            "-XX:CompileCommand=dontinline,io.jmpi.fabric.Outbox::post*",
            "-XX:CompileCommand=dontinline,io.jmpi.fabric.TcpLink::*",
            "-XX:CompileCommand=dontinline,io.jmpi.fabric.TcpWire::look",
            "-XX:CompileCommand=dontinline,io.jmpi.fabric.TcpReader::takeStaged",
            "-XX:CompileCommand=dontinline,io.jmpi.fabric.RmaMover::*",
            "-XX:CompileCommand=dontinline,io.jmpi.trace.Tracing::*");

    private RankJvm() {}

    /** The {@code java} of the JDK that runs this code. */
    public static String java() {
        return System.getProperty("java.home") + "/bin/java";
    }

    /** The options for one of so many ranks on this host. */
    public static List<String> options(int ranksOnHost) {
        return options(ranksOnHost, List.of());
    }

    /** The same, followed by the user's own, which therefore win. */
    public static List<String> options(int ranksOnHost, List<String> userOptions) {
        List<String> options = sharedOptions(ranksOnHost, 0, userOptions, inheritedOptions(System.getenv()));
        options.addAll(userOptions);
        return options;
    }

    /** The options without a share of memory and cores, for when another launcher divides the host. */
    public static List<String> optionsWithoutShare() {
        return hostIndependentOptions(List.of(), inheritedOptions(System.getenv()));
    }

    /**
     * The words that start a program as one of so many ranks on this host.
     *
     * @param ownProcessors how many the rank is bound to, or 0 if it shares them
     */
    public static List<String> command(
            Program.Java java, int ranksOnHost, int ownProcessors, Map<String, String> environment) {
        String mainClass = java.mainClass();
        // Without a main class the arguments begin with JVM options, which may name a collector too.
        List<String> given = new ArrayList<>(java.jvmOptions());
        if (mainClass == null) {
            given.addAll(java.arguments());
        }
        List<String> command = new ArrayList<>(List.of(java()));
        String inherited = inheritedOptions(environment);
        command.addAll(sharedOptions(ranksOnHost, ownProcessors, given, inherited));
        if (inherited.isBlank()) {
            command.addAll(RankCache.options(java, HEAP_PERCENT_OF_HOST / 100.0 / ranksOnHost));
        }
        command.addAll(COMPILED_ONCE);
        command.addAll(java.jvmOptions());
        if (!java.classPath().isEmpty()) {
            command.addAll(List.of("-cp", String.join(":", java.classPath())));
        }
        if (mainClass != null) {
            command.add(mainClass);
        }
        command.addAll(java.arguments());
        return command;
    }

    private static List<String> sharedOptions(
            int ranksOnHost, int ownProcessors, List<String> userOptions, String inherited) {
        List<String> options = hostIndependentOptions(userOptions, inherited);
        int share = Math.max(1, Runtime.getRuntime().availableProcessors() / ranksOnHost);
        options.add("-XX:MaxRAMPercentage=" + Math.max(1, HEAP_PERCENT_OF_HOST * 100 / ranksOnHost) / 100.0);
        options.add("-XX:ActiveProcessorCount=" + (ownProcessors > 0 ? ownProcessors : share));
        return options;
    }

    private static List<String> hostIndependentOptions(List<String> userOptions, String inherited) {
        List<String> options = new ArrayList<>();
        String given = String.join(" ", userOptions) + inherited;
        // G1 can pin arrays, and a JVM with one core would pick Serial. Naming two collectors is an error.
        if (!namesCollector(given)) {
            options.add("-XX:+UseG1GC");
        }
        // A young generation that is small at first is soon reused. A large one costs page faults for seconds.
        if (!given.contains("-Xm") && !given.contains("Heap") && !given.contains("-XX:InitialRAM")) {
            options.add("-Xms48m");
        }
        options.add("--enable-native-access=ALL-UNNAMED");
        // A starting JVM briefly locks the others' files for jps, and one that finds its own locked warns on stdout.
        // This option could undo a log's format from the variables: the JVM reads all but _JAVA_OPTIONS before it.
        if (!inherited.contains("-Xlog")) {
            options.add("-Xlog:perf+memops=off");
        }
        if (hasHugePages()) {
            options.add("-XX:+UseTransparentHugePages");
        }
        return options;
    }

    /** The options that a JVM takes from these variables, with a space in front. */
    private static String inheritedOptions(Map<String, String> environment) {
        StringBuilder options = new StringBuilder();
        for (String variable : OPTION_VARIABLES) {
            options.append(' ').append(environment.getOrDefault(variable, ""));
        }
        return options.toString();
    }

    private static boolean namesCollector(String given) {
        for (String collector : COLLECTORS) {
            if (given.contains("-XX:+Use" + collector + "GC")) {
                return true;
            }
        }
        return false;
    }

    /** Asked for huge pages where there are none, a JVM writes a warning into the program's output. */
    public static boolean hasHugePages() {
        try (InputStream in = new FileInputStream("/sys/kernel/mm/transparent_hugepage/enabled")) {
            byte[] modes = new byte[128];
            int length = Math.max(0, in.read(modes));
            return !new String(modes, 0, length, StandardCharsets.US_ASCII).contains("[never]");
        } catch (IOException e) {
            return false;
        }
    }
}
