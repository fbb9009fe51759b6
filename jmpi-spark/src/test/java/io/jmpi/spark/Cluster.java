package io.jmpi.spark;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;

/** Spark from Maven's jars, on loopback. As in an installation, jmpi is not on its class path, and comes with each application. */
final class Cluster implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofMinutes(5);
    private static final String LOOPBACK = "127.0.0.1";

    private final Path home;
    private final List<String> jmpiJars = new ArrayList<>();
    private final List<Process> processes = new ArrayList<>();
    private final List<Process> workers = new ArrayList<>();
    private String master = "local[2]";

    /** Until {@link #startStandalone}, an application has two slots in its own JVM. */
    Cluster(Path home) throws IOException {
        this.home = home;
        Path jars = Files.createDirectories(home.resolve("jars"));
        Files.createFile(home.resolve("RELEASE"));
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            Path path = Path.of(entry);
            if (Files.isDirectory(path)) {
                jmpiJars.add(jarOf(path).toString());
            } else if (path.getFileName().toString().startsWith("jmpi")) {
                jmpiJars.add(entry);
            } else if (entry.endsWith(".jar")) {
                Files.createSymbolicLink(jars.resolve(path.getFileName()), path);
            }
        }
    }

    Path jarOf(Path classes) throws IOException {
        Path jar = Files.createTempDirectory(home, "jar").resolve("classes-" + jmpiJars.size() + ".jar");
        ToolProvider tool = ToolProvider.findFirst("jar").orElseThrow();
        assertEquals(0, tool.run(System.out, System.err, "cf", jar.toString(), "-C", classes.toString(), "."));
        return jar;
    }

    /** A master, and two workers with one core each. */
    void startStandalone() throws IOException, InterruptedException {
        startDaemon("master", "org.apache.spark.deploy.master.Master", "--port", "0");
        Path log = home.resolve("master.log");
        awaitText(log, "New state: ALIVE");
        Matcher address = Pattern.compile("spark://[0-9.]+:[0-9]+").matcher(Files.readString(log));
        assertTrue(address.find(), "the master's log lacks its address");
        master = address.group();
        for (String name : List.of("worker1", "worker2")) {
            String folder = home.resolve(name).toString();
            workers.add(startDaemon(
                    name,
                    "org.apache.spark.deploy.worker.Worker",
                    "--cores",
                    "1",
                    "--memory",
                    "2g",
                    "--work-dir",
                    folder,
                    master));
        }
        awaitText(home.resolve("worker1.log"), "Successfully registered");
        awaitText(home.resolve("worker2.log"), "Successfully registered");
    }

    private Process startDaemon(String name, String main, String... arguments) throws IOException {
        List<String> words =
                new ArrayList<>(List.of("-XX:TieredStopAtLevel=1", "-Dspark.master.rest.enabled=false", main));
        words.addAll(List.of("--host", LOOPBACK, "--webui-port", "0"));
        words.addAll(List.of(arguments));
        return start(name, words);
    }

    /** Does what spark-submit does. */
    Application submit(String main, Path jar, String... arguments) throws IOException {
        List<String> words = new ArrayList<>(List.of("org.apache.spark.deploy.SparkSubmit", "--master", master));
        for (String setting : List.of(
                "spark.ui.enabled=false",
                "spark.cores.max=2",
                "spark.executor.memory=2g",
                "spark.scheduler.minRegisteredResourcesRatio=1",
                "spark.local.dir=" + home,
                "spark.sql.warehouse.dir=" + home)) {
            words.addAll(List.of("--conf", setting));
        }
        words.addAll(List.of("--jars", String.join(",", jmpiJars), "--class", main, jar.toString()));
        words.addAll(List.of(arguments));
        String name = "application" + processes.size();
        return new Application(start(name, words), home.resolve(name + ".out"), home.resolve(name + ".log"));
    }

    /** Submits a class of the tests. */
    Application submit(Class<?> main, String... arguments) throws IOException {
        return submit(main.getName(), jarOf(Path.of("target/test-classes")), arguments);
    }

    private Process start(String name, List<String> arguments) throws IOException {
        ProcessBuilder builder = new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString());
        builder.command().addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
        builder.command().addAll(List.of("-Xmx2g", "-cp", home.resolve("jars") + File.separator + "*"));
        builder.command().addAll(arguments);
        builder.environment().keySet().removeIf(variable -> variable.matches("(JMPI|SPARK)_.*"));
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "SPARK_HOME",
                        home.toString(),
                        "SPARK_LOCAL_DIRS",
                        home.toString(),
                        "SPARK_SCALA_VERSION",
                        "2.13",
                        "SPARK_LOCAL_IP",
                        LOOPBACK,
                        "SPARK_LOCAL_HOSTNAME",
                        LOOPBACK,
                        "JMPI_FABRIC_INTERFACE",
                        "127.0.0.0/8"));
        processes.add(builder.directory(home.toFile())
                .redirectOutput(home.resolve(name + ".out").toFile())
                .redirectError(home.resolve(name + ".log").toFile())
                .start());
        return processes.getLast();
    }

    /** Waits until an executor has printed the text, and kills the one that is the second worker's. */
    void killAnExecutorAfter(String text) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(DEADLINE);
        while (timesPrinted(text) == 0) {
            assertTrue(Instant.now().isBefore(deadline), "no executor has printed " + text);
            Thread.sleep(50);
        }
        assertTrue(workers.getLast().children().findFirst().orElseThrow().destroyForcibly());
    }

    /** By all executors so far. */
    long timesPrinted(String text) throws IOException {
        long times = 0;
        for (String worker : List.of("worker1", "worker2")) {
            for (Path application : children(home.resolve(worker))) {
                for (Path executor : children(application)) {
                    Path output = executor.resolve("stdout");
                    times += Files.exists(output)
                            ? Files.readString(output)
                                    .lines()
                                    .filter(line -> line.contains(text))
                                    .count()
                            : 0;
                }
            }
        }
        return times;
    }

    private static List<Path> children(Path folder) throws IOException {
        try (Stream<Path> paths = Files.list(folder)) {
            return paths.toList();
        }
    }

    private static void awaitText(Path log, String text) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(DEADLINE);
        while (!Files.readString(log).contains(text)) {
            assertTrue(Instant.now().isBefore(deadline), Files.readString(log));
            Thread.sleep(50);
        }
    }

    @Override
    public void close() throws IOException {
        for (Process process : processes.reversed()) {
            List<ProcessHandle> executors = process.descendants().toList();
            process.destroyForcibly().onExit().join();
            executors.forEach(ProcessHandle::destroyForcibly);
        }
        for (Path link : children(home.resolve("jars"))) {
            Files.delete(link); // or JUnit warns of each
        }
    }

    record Application(Process process, Path output, Path log) {
        /** Returns its standard output, once it has ended well. */
        String await() throws IOException, InterruptedException {
            boolean ended = process.waitFor(DEADLINE.toSeconds(), TimeUnit.SECONDS);
            assertTrue(ended && process.exitValue() == 0, Files.readString(output) + Files.readString(log));
            return Files.readString(output);
        }
    }
}
