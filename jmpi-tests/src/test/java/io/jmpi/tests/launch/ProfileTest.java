package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What jmpiexec makes of {@code --profile} and {@code --trace}. */
@Tag("process")
class ProfileTest {
    private static final String CROSSED = "ranks = 4;hosts = 2;mapping = 0 1 1 0";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -hosts a:2,b:2 true                  | a b b a
            -hosts y,x -n 1 true : -n 3 true     | y x x y
            -hosts a,b -ppn 2 true               | a b b a
            -hosts a:2,b:2 --map-by slot true    | a a b b
            -host a -n 3 true : -host b true     | a a a b
            """)
    void mapsRanksUnlessTheCommandLineDoes(String arguments, String hosts) throws IOException {
        assertEquals(hosts, DryRun.hosts(dryRun(CROSSED, arguments)));
    }

    @Test
    void ranksPerHostKeepsTheNumberOfRanks() throws IOException {
        assertEquals("a a a b", DryRun.hosts(dryRun("ranks-per-host = 3", "-hosts a:2,b:1,c:1 true")));
        Outcome overruled =
                dryRun("ranks-per-host = 3", "-hosts a,b -ppn 1 true").run().assertSuccess();
        assertTrue(overruled.stdout().contains("rank 1 on b"), overruled::toString);
        assertTrue(overruled.stderr().contains("p:2: ranks-per-host is ignored"), overruled::toString);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ranks = 8                             | p:2: this profile was made for 8 ranks, but the job has 4
            ranks = 4;hosts = 3                   | p:3: this profile was made for 3 hosts, but the job has 2
            ranks = 4;hosts = 2;mapping = 0 0 0 1 | p:4: the mapping puts 3 ranks on host 0 (a), which has room for 2
            ranks-per-host = 1                    | p:2: 4 ranks do not fit
            jmpi.shm.peice = 8k                   | p:2: unknown key "jmpi.shm.peice". Did you mean jmpi.shm.piece?
            jmpi.rank = 0                         | p:2: jmpi.rank is for joining a job, which a profile does not describe. Set JMPI_RANK instead.
            """)
    void refusesWhatDoesNotFitTheJob(String lines, String message) throws IOException {
        DryRun.assertRefused(dryRun(lines, "-hosts a:2,b:2 true"), message);
    }

    @Test
    void whatIsGivenExplicitlyWins() throws IOException {
        String lines =
                "jmpi.shm.piece = 8k;jmpi.shm.lanes = 2;jmpi.progress = none;env.A = 1;env.B = 1;property.p = %r";
        Command command = dryRun(lines, "-genv JMPI_SHM_LANES 3 -genv B 2 -Dp=mine -cp . Main");
        assertEquals(
                List.of("rank 0 on localhost: A=1 B=2 JMPI_SHM_LANES=3 JMPI_SHM_PIECE=8k java -Dp=%r -Dp=mine Main"),
                DryRun.lines(command.env("JMPI_PROGRESS", "dedicated").env("A", "inherited")));
    }

    @Test
    void readsAFileAsWindowsSavesIt() throws IOException {
        String text = "# mine\r\n\r\n FORMAT=1 \r\nJMPI.SHM.PIECE\t=\t8k  # fast\r\nenv.Name = \"a \"\"b\"\" # c\"\r\n";
        Path file = Files.writeString(folder.resolve("w"), text, StandardCharsets.UTF_16);
        assertEquals(
                List.of("rank 0 on localhost: JMPI_SHM_PIECE=8k Name='a \"b\" # c' true"),
                DryRun.lines(DryRun.of("--profile " + file + " true")));
    }

    @Test
    void ranksNeedNotSeeTheFile() throws IOException {
        write(CROSSED + ";property.tile = 64;env.COLOUR = deep $red");
        // The file's name is relative, and the ranks work elsewhere.
        Path elsewhere = Files.createDirectory(folder.resolve("elsewhere"));
        Outcome outcome = Command.jmpiexec("-launcher", "fork", "-hosts", "a:2,b:2", "-iface", "lo")
                .append("-Djmpi.profile=p", "-wdir", elsewhere.toString())
                .append("-cp", Job.testClassPath(), Parameters.class.getName())
                .env("JMPI_PROFILE", "missing")
                .directory(folder)
                .run()
                .assertSuccess();
        assertEquals("64 deep $red\n".repeat(4), outcome.stdout());
    }

    @Test
    void withoutJmpiexecItSaysWhatItCannotApply() throws IOException {
        Path file = write("ranks-per-host = 1;env.COLOUR = red;property.tile = 64");
        Outcome outcome = Command.of(Checkout.plainJvm("-Djmpi.profile=" + file))
                .append("-cp", Job.wholeClassPath(), Parameters.class.getName())
                .run()
                .assertSuccess();
        assertEquals("64 null\n", outcome.stdout());
        assertTrue(outcome.stderr().contains("p:2: ranks-per-host is not applied"), outcome::toString);
        assertTrue(outcome.stderr().contains("p:3: env.COLOUR is not applied"), outcome::toString);
    }

    @Test
    void ranksGetTheAbsoluteFolderOfATrace() throws IOException {
        String line =
                DryRun.lines(DryRun.of("--trace t true").directory(folder)).getFirst();
        assertEquals("rank 0 on localhost: JMPI_TRACE=" + folder.toRealPath().resolve("t") + " true", line);
        DryRun.assertRefused(DryRun.of("--trace " + write("") + " true"), "--trace takes a folder");
    }

    private Command dryRun(String lines, String arguments) throws IOException {
        return DryRun.of("--profile " + write(lines) + " " + arguments);
    }

    private Path write(String lines) throws IOException {
        return Files.writeString(folder.resolve("p"), "format = 1\n" + lines.replace(';', '\n'));
    }

    static final class Parameters {
        private Parameters() {}

        static void main() {
            Mpi.run(_ -> System.out.println(System.getProperty("tile") + " " + System.getenv("COLOUR")));
        }
    }
}
