package io.jmpi.tests.cluster;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.DynamicTest;

/** Runs jobs one after another in one boot of {@code scripts/rigs/rdma-vm}, and makes a test of each. */
final class VerbsGuest {
    /** A rank that cannot open the others' shared memory counts as a host of its own. */
    private static final String OWN_HOST = "export JMPI_SHM_DIRECTORY=$(mktemp -d -p /dev/shm)\n";

    private record Run(String name, List<String> command, Consumer<Outcome> check) {}

    private final String device;
    private final Path folder;
    private final String classPath;
    private final List<Run> runs = new ArrayList<>();

    private long jobSeconds = 800;

    VerbsGuest(String device, Path folder) {
        Requires.program("qemu-system-x86_64");
        Requires.that(System.getProperty("os.arch").equals("amd64"), "an x86-64 host, whose programs the guest runs");
        this.device = device;
        this.folder = folder;
        String jmpi = Checkout.classPath();
        // The guest is too slow to compile the solver, or to prepare the launcher.
        String javac = Path.of(Checkout.java()).resolveSibling("javac").toString();
        Command.jmpiexec("-n", "1", javac, "-cp", jmpi, "-d", folder.toString(), "examples/ConjugateGradient.java")
                .run()
                .assertSuccess();
        classPath = String.join(File.pathSeparator, jmpi, Job.testClassPath(), folder.toString());
    }

    /** On soft-iWARP, all data goes in packets. */
    boolean usesRdma() {
        return device.equals("rxe");
    }

    /** The deadline of each job. Call it before adding any. */
    void allow(Duration limit) {
        jobSeconds = limit.toSeconds();
    }

    /** Adds a job whose ranks each run the shell code first. That may change {@code $@}, the rank's command. */
    void add(String name, int ranks, String shell, List<String> mainAndArguments, Consumer<Outcome> check) {
        List<String> command = new ArrayList<>(List.of("timeout", "-k", "10", String.valueOf(jobSeconds)));
        command.addAll(List.of(Checkout.file("bin/jmpiexec"), "-n", String.valueOf(ranks)));
        command.addAll(List.of("bash", "-ec", OWN_HOST + shell + "\nexec \"$@\"", "rank"));
        command.addAll(List.of(Checkout.plainJvm()));
        // A lone rank holds the sessions of a whole job.
        command.addAll(
                List.of("--enable-native-access=ALL-UNNAMED", "-XX:+UseG1GC", ranks == 1 ? "-Xmx2g" : "-Xmx256m"));
        // The emulator translates all generated code anew, so the JVM should generate little.
        command.addAll(List.of("-Djdk.internal.foreign.DowncallLinker.USE_SPEC=false", "-XX:UseAVX=0"));
        command.addAll(List.of("-XX:CompileThresholdScaling=4", "-XX:TieredStopAtLevel=1", "-cp", classPath));
        command.addAll(mainAndArguments);
        runs.add(new Run(name, command, check));
    }

    List<DynamicTest> boot() throws IOException {
        StringBuilder script = new StringBuilder("unset \"${!FI_@}\"\n");
        for (int i = 0; i < runs.size(); i++) {
            String words = runs.get(i).command().stream().map(VerbsGuest::quote).collect(Collectors.joining(" "));
            script.append("%s >$OUT/%d.out 2>$OUT/%<d.err; echo $? >$OUT/%<d.status\n".formatted(words, i));
        }
        Path file = Files.writeString(folder.resolve("jobs.sh"), script);
        Duration limit = Duration.ofSeconds((runs.size() + 1L) * jobSeconds);
        Command.of(Checkout.file("scripts/rigs/rdma-vm"), device, "bash", file.toString())
                .env("VM_OUT", folder.toString())
                .env("VM_TIMEOUT", String.valueOf(limit.toSeconds()))
                // The first boot downloads a kernel.
                .timeout(limit.plusMinutes(15))
                .run()
                .assertSuccess();
        List<DynamicTest> tests = new ArrayList<>();
        for (int i = 0; i < runs.size(); i++) {
            Run run = runs.get(i);
            int status = Integer.parseInt(read(i + ".status").strip());
            Outcome outcome = new Outcome(List.of(device, run.name()), status, read(i + ".out"), read(i + ".err"));
            tests.add(DynamicTest.dynamicTest(run.name(), () -> run.check().accept(outcome)));
        }
        return tests;
    }

    private String read(String name) throws IOException {
        return Files.readString(folder.resolve(name));
    }

    /** Shell code that selects a libfabric. */
    static String library(boolean libfabric2) {
        String library = (libfabric2 ? Transport.TCP_LIBFABRIC2 : Transport.TCP)
                .environment()
                .getOrDefault("JMPI_FABRIC_LIBRARY", "libfabric.so.1");
        return "export JMPI_FABRIC_LIBRARY=" + quote(library) + "\n";
    }

    /** Shell code that limits locked memory. Root is exempt unless it gives up a capability. */
    static String memlock(int kibibytes) {
        return "ulimit -l " + kibibytes + "; set -- setpriv --bounding-set -ipc_lock \"$@\"\n";
    }

    private static String quote(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
