package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Running;
import io.jmpi.tests.support.Tasks;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the options of Hydra and Open MPI do to running ranks. */
@Tag("process")
class OptionsTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            -genv A x ./show                             | 0 x 2
            -genv A=x -env A y ./show : ./show           | 0 y 2;1 x 2
            -x A=x ./show : -x B=y ./show : ./show       | 0 x 2;1 x y;2 x 2
            -genvnone ./show                             | 0 - -
            -genvnone -x B ./show                        | 0 - 2
            -genvlist A,UNSET ./show                     | 0 1 -
            -envlist A ./show : -envlist B ./show        | 0 1 -;1 - 2
            -l -n 2 ./show                               | [0] 0 1 2;[1] 1 1 2
            --tag-output ./show                          | [1,0]<stdout>:0 1 2
            --allow-run-as-root -path . show             | 0 1 2
            -wdir sub ./show : -wdir sub ls              | 0 1 2;marker
            -launcher fork -hosts a,b -genv A x ./show   | 0 x 2;1 x 2
            --stdin 1 -l -n 2 cat                        | [1] input
            --stdin none cat : echo end                  | end
            -iface lo printenv JMPI_FABRIC_INTERFACE     | lo
            """)
    void reachTheRanks(String arguments, String lines) throws IOException {
        Files.createFile(Files.createDirectory(folder.resolve("sub")).resolve("marker"));
        Outcome outcome = withShow(arguments).stdin("input\n").run().assertSuccess();
        assertEquals(
                List.of(lines.split(";")), outcome.stdout().lines().sorted().toList());
        assertEquals("", outcome.stderr());
    }

    @Test
    void outputGoesToFilesOfEachRank() throws IOException {
        assertEquals("", stdout(withShow("-n 2 -outfile-pattern out.%r ./show")));
        assertEquals("1 1 2\n", Files.readString(folder.resolve("out.1")));
        assertEquals("0 1 2\n", stdout(withShow("--output-filename 100%r ./show")));
        assertEquals("0 1 2\n", Files.readString(folder.resolve("100%r/1/rank.0/stdout")));
    }

    @Test
    void timeoutComesFromHydrasVariableUnlessGiven() {
        assertEquals(
                110,
                Command.jmpiexec("sleep", "60")
                        .env("MPIEXEC_TIMEOUT", "1")
                        .run()
                        .exitCode());
        DryRun.assertRefused(DryRun.of("true").env("MPIEXEC_TIMEOUT", "soon"), "MPIEXEC_TIMEOUT takes");
        DryRun.of("-timeout 5 true").env("MPIEXEC_TIMEOUT", "soon").run().assertSuccess();
    }

    @Test
    void optionWithoutEffectIsNamed() {
        Outcome outcome = Command.jmpiexec("--mca", "btl", "self,tcp", "--display-map", "echo", "ran")
                .run()
                .assertSuccess();
        assertEquals("ran\n", outcome.stdout());
        assertTrue(outcome.stderr().contains("--mca btl self,tcp is ignored"), outcome::toString);
        assertTrue(outcome.stderr().endsWith("rank 0 on localhost: echo ran\n"), outcome::toString);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --hostfiel f true                       | Did you mean --hostfile?
            -f absent true                          | cannot read absent
            true :                                  | each side of a colon
            -configfile f true                      | not in both
            --rankfile f true                       | --rankfile is not supported
            --oversubscribe=no true                 | takes no value
            --map-by ppr:2:socket true              | as in ppr:4:node
            --bind-to l2cache true                  | takes none, core
            --map-by slot:PE=2 --bind-to none true  | contradicts
            -genv A                                 | needs a value
            -genv -n 2 true                         | the name of a variable
            -envnone true : true                    | either all programs
            -genv JMPI_TRANSPORT smh true           | "smh"
            -wdir absent true                       | a folder that exists
            -n 2 --stdin 2 true                     | from 0 to 1
            -outfile-pattern out.%p true            | %r for the rank
            -launcher pbs true                      | ssh, slurm or fork
            --debug 0 true                          | is for Java programs
            --debug 1 java                          | from 0 to 0
            """)
    void areRefusedWithTheCause(String arguments, String cause) {
        DryRun.assertRefused(DryRun.of(arguments), cause);
    }

    @Test
    void jvmOptionsGetTheRankAndSettingsReachEveryProgram() throws IOException {
        Files.writeString(folder.resolve("Show.java"), """
                void main() { IO.println(System.getProperty("a") + " " + System.getProperty("jmpi.transport")); }
                """);
        String output = stdout(withShow("-Djmpi.transport=shm -n 2 -Da=%r.%%r Show.java : -Da=last%r Show.java"));
        assertEquals(
                List.of("0.%r shm", "1.%r shm", "last2 shm"),
                output.lines().sorted().toList());
    }

    @Test
    void debuggedRankWaitsOnLoopback() throws IOException {
        Files.writeString(
                folder.resolve("Show.java"), "void main() { IO.println(\"ran \" + Integer.getInteger(\"r\")); }");
        InetAddress loopback = InetAddress.ofLiteral("127.0.0.1");
        int port = Tasks.freePort();
        try (Running job =
                withShow("-n 2 -Dr=%r --debug 1:" + port + " Show.java").start()) {
            job.awaitOutput("ran 0");
            assertTrue(!job.awaitOutput("Listening for transport").contains("ran 1"));
            byte[] handshake = "JDWP-Handshake".getBytes(StandardCharsets.US_ASCII);
            try (Socket debugger = new Socket(loopback, port)) {
                debugger.setSoTimeout(30_000);
                debugger.getOutputStream().write(handshake);
                // The reply, and the first byte of the event that says the JVM has started.
                assertEquals(handshake.length + 1, debugger.getInputStream().readNBytes(handshake.length + 1).length);
            }
            Outcome outcome = job.await().assertSuccess();
            assertTrue(outcome.stdout().contains("ran 1"), outcome::toString);
            assertTrue(
                    outcome.stderr().contains("rank 1 waits for a debugger on 127.0.0.1:" + port), outcome::toString);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"mpiexec", "mpirun"})
    void usualNamesAreInTheirOwnFolder(String name) {
        assertEquals("a\na\n", stdout(Command.of(Checkout.file("bin/mpi/" + name), "-np", "2", "echo", "a")));
    }

    private Command withShow(String arguments) throws IOException {
        Path script = Files.writeString(folder.resolve("show"), "#!/bin/sh\necho \"$PMI_RANK ${A:--} ${B:--}\"\n");
        assertTrue(script.toFile().setExecutable(true));
        return Command.jmpiexec(arguments.split(" "))
                .directory(folder)
                .env("XDG_CACHE_HOME", folder.toString())
                .env("A", "1")
                .env("B", "2");
    }

    private static String stdout(Command command) {
        return command.run().assertSuccess().stdout();
    }
}
