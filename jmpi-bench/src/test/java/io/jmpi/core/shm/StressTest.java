package io.jmpi.core.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jcstress.Main;
import org.openjdk.jcstress.infra.Status;
import org.openjdk.jcstress.infra.collectors.DiskReadCollector;
import org.openjdk.jcstress.infra.collectors.InProcessCollector;
import org.openjdk.jcstress.infra.collectors.TestResult;
import org.openjdk.jcstress.infra.processors.JCStressTestProcessor;

/** Runs jcstress, which fails on a forbidden outcome. It passes when it skips a race, so its results are read too. */
@Tag("process")
class StressTest {
    private static final boolean ALL = Boolean.getBoolean("jmpitest.all");
    private static final List<Class<?>> SUITES = List.of(RingStress.class, DoorbellStress.class);

    /** Every JVM configuration that jcstress finds, or else only the default one. */
    private static final String EFFORT =
            ALL ? "-m quick" : "-f 1 -fsm 1 -iters 2 -time 1000 -sc false -jvmArgs -XX:+UseG1GC";

    /** Few samples at a time, since each holds a ring. */
    private static final String STRIDES = "-c 2 -strideSize 16 -strideCount 8";

    @TempDir
    Path folder;

    @Test
    void everyRaceRunsAndNoOutcomeIsForbidden() throws Exception {
        assumeTrue(
                Runtime.getRuntime().availableProcessors() >= 2 || Boolean.parseBoolean(System.getenv("CI")),
                "this test needs two processors");
        String classPath = folder + File.pathSeparator + System.getProperty("java.class.path");
        generateHarness(classPath);
        List<String> arguments = new ArrayList<>(List.of("-cp", classPath, Main.class.getName()));
        arguments.addAll(List.of((EFFORT + " " + STRIDES).split(" ", -1)));
        arguments.addAll(List.of("-jvmArgsPrepend", "--enable-native-access=ALL-UNNAMED"));
        String log = run("java", arguments);

        List<TestResult> results = readResults();
        for (Class<?> suite : SUITES) {
            for (Class<?> race : suite.getClasses()) {
                check(race.getCanonicalName(), results, log);
            }
        }
    }

    private static void check(String race, List<TestResult> results, String log) {
        Map<String, Long> outcomes = new TreeMap<>();
        for (TestResult result : results) {
            if (result.getName().equals(race)) {
                assertEquals(Status.NORMAL, result.status(), log);
                result.getStateKeys().forEach(key -> outcomes.merge(key, result.getCount(key), Long::sum));
            }
        }
        IO.println(race + " " + outcomes);
        assertTrue(
                outcomes.values().stream().filter(count -> count > 0).count() >= 2,
                () -> race + " did not run in both orders\n" + log);
    }

    /** Apart from the build, whose linters the generated code does not pass. */
    private void generateHarness(String classPath) throws IOException, InterruptedException {
        List<String> arguments = new ArrayList<>(List.of("-cp", classPath, "-d", folder.toString()));
        arguments.addAll(List.of("-processor", JCStressTestProcessor.class.getName()));
        for (Class<?> suite : SUITES) {
            Path source = Path.of("src/test/java", suite.getName().replace('.', '/') + ".java");
            arguments.add(source.toAbsolutePath().toString());
        }
        run("javac", arguments);
    }

    private List<TestResult> readResults() throws IOException, ClassNotFoundException {
        InProcessCollector results = new InProcessCollector();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "jcstress-results-*")) {
            for (Path file : files) {
                DiskReadCollector reader = new DiskReadCollector(file.toString(), results);
                reader.dump();
                reader.close();
            }
        }
        return List.copyOf(results.getTestResults());
    }

    /** Runs a program of this JDK to success, and returns its output. */
    private String run(String program, List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(arguments);
        command.addFirst(
                Path.of(System.getProperty("java.home"), "bin", program).toString());
        Path log = folder.resolve(program + ".log");
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = process.waitFor(ALL ? 30 : 3, TimeUnit.MINUTES);
            String output = Files.readString(log);
            assertTrue(ended && process.exitValue() == 0, output);
            return output;
        } finally {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        }
    }
}
