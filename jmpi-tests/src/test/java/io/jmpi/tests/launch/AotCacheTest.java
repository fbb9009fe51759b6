package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks start from the AOT cache where it fits, and run the same, in silence, where it does not. */
class AotCacheTest {
    /** As bin/jmpiexec, but with caches that the test may damage. */
    private static final String JMPIEXEC = """
            root=$0
            . "$root/scripts/lib/checkout.sh"
            cache_home=$1
            shift
            start_command io.jmpi.cli.JmpiExec "$@"
            """;

    @TempDir
    Path folder;

    /** Rank 0 prints, for each rank, C if it runs on the cache, R if its JVM has refused it, or a dash. */
    static final class Report {
        private Report() {}

        static void main(String[] arguments) throws IOException {
            boolean given = Files.readString(Path.of("/proc/self/cmdline")).contains("-XX:AOTCache=");
            boolean shares = System.getProperty("java.vm.info").contains("sharing");
            Mpi.run(world -> {
                List<String> states = world.allgatherObjects(!given ? "-" : shares ? "C" : "R");
                int size = world.allreduce(1, Op.SUM);
                if (world.rank() == 0) {
                    IO.println(size + " " + String.join("", states));
                }
            });
        }
    }

    /** One test, since the caches take seconds to make. The first cannot be made where they belong. */
    @Test
    void isUsedOnlyWhereItFits() throws IOException {
        Files.createFile(folder.resolve("unwritable"));
        assertPrints(
                "7 CC-----",
                job("", "-J-ea", "-XX:+UseSerialGC", "-Xshare:off", "-J--add-modules=java.sql", "-Xmx40g", "-Xint"));
        assertPrints("2 CC", job("-launcher fork -hosts a,b -iface lo", ""));
        Outcome withVariable = job("").env("JDK_JAVA_OPTIONS", "-Xshare:off").run();
        assertEquals("1 -\n", withVariable.assertSuccess().stdout());

        Path cache = find("rank.aot");
        FileTime made = Files.getLastModifiedTime(cache);
        Files.write(cache, new byte[4096]);
        assertPrints("1 -", job(""));
        Files.setLastModifiedTime(cache, made);
        assertPrints("1 R", job(""));
        Files.delete(cache);
        assertPrints("1 -", job(""));

        try (RandomAccessFile launchers =
                new RandomAccessFile(find("launcher.aot").toFile(), "rw")) {
            launchers.seek(4096);
            launchers.write(new byte[(int) launchers.length() - 4096]);
        }
        assertPrints("1 -", job(""));
        assertFalse(Files.exists(cache), "a job that only finds damage does not spend seconds on new caches");
    }

    /** A program of one rank for each set of options. The small heap fits the cache on a host of any size. */
    private Command job(String... optionSets) {
        Command command = Command.of("bash", "-c", JMPIEXEC, Checkout.file(""), folder + "/unwritable/aot")
                .env("XDG_CACHE_HOME", folder.toString())
                .timeout(Duration.ofMinutes(2));
        for (int i = 0; i < optionSets.length; i++) {
            command = command.append(((i > 0 ? ": " : "") + "-n 1 -Xmx256m " + optionSets[i]).split(" +"))
                    .append("-cp", Job.locationOf(Report.class), Report.class.getName());
        }
        return command;
    }

    private Path find(String name) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(file -> file.endsWith(name)).findFirst().orElseThrow();
        }
    }

    private static void assertPrints(String line, Command job) {
        Outcome outcome = job.run().assertSuccess();
        assertEquals(line + "\n", outcome.stdout());
        assertEquals("", outcome.stderr());
    }
}
