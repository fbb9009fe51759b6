package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;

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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ranks start from the AOT cache where it fits, and run the same, in silence, where it does not. */
@Tag("process")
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

        for (String name : List.of("rank.aot", "launcher.aot")) {
            damageUnseen(find(name));
        }
        assertPrints("1 C", job(""));
    }

    /** A JVM would take the cache of the old jar, since it compares only sizes and times. */
    @Test
    void isStaleAfterAnyChangeOfAJarOrACache() {
        String script = """
                root=$0
                . "$root/scripts/lib/checkout.sh"
                jdk=$PWD cache_home=$PWD/aot cli_jar=$PWD/cli.jar class_path="$PWD/cli.jar:$PWD/lib/*"
                put() { echo "$2" >"$1" && touch -d @1 "$1"; }
                state() { has_fresh_caches && echo fresh || echo stale; }
                mkdir lib && put cli.jar a && put lib/core.jar a && put release a
                rehearse() { true; }
                create_cache() { put "$caches/$1.aot" a; }
                for file in lib/core.jar cli.jar rank.aot launcher.aot; do
                  find_or_make_caches && state
                  [[ -f $file ]] || file=$caches/$file
                  sleep 0.05 # a file's times may have a clock of their own, which ticks
                  put "$file" a && state
                  sleep 0.05
                  put "$file" b && state
                done
                """;
        Outcome outcome = Command.of("bash", "-c", script, Checkout.file(""))
                .directory(folder)
                .run();
        assertEquals("fresh\nfresh\nstale\n".repeat(4), outcome.stdout(), outcome::toString);
    }

    /** It keeps the size and the time. */
    private static void damageUnseen(Path cache) throws IOException {
        FileTime made = Files.getLastModifiedTime(cache);
        try (RandomAccessFile file = new RandomAccessFile(cache.toFile(), "rw")) {
            file.seek(3 << 20);
            file.write(new byte[2 << 20]);
        }
        Files.setLastModifiedTime(cache, made);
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
