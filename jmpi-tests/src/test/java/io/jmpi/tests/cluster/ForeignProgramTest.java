package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Requires;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs that know nothing of jmpi, under jmpiexec. */
@Tag("process")
class ForeignProgramTest {
    @TempDir
    Path folder;

    @Test
    void hostnameRunsOncePerRank() {
        String name = Command.of("hostname").run().assertSuccess().stdout();
        assertEquals(
                name + name,
                Command.jmpiexec("-n", "2", "hostname").run().assertSuccess().stdout());
    }

    @Test
    void mpichProgramsFormOneWorld() {
        String program = compile();
        assertEquals(
                List.of(
                        "0 of 3: sum 3, 3 here, program 0",
                        "1 of 3: sum 3, 3 here, program 0",
                        "2 of 3: sum 3, 3 here, program 1"),
                linesInRig("-n", "2", program, ":", "-n", "1", program));
    }

    @Test
    void anMpichProgramLearnsWhichRanksShareAHost() {
        assertEquals(
                List.of(
                        "0 of 3: sum 3, 2 here, program 0",
                        "1 of 3: sum 3, 2 here, program 0",
                        "2 of 3: sum 3, 1 here, program 0"),
                linesInRig("-launcher", "fork", "-hosts", "h1:2,h2:1", compile()));
    }

    private String compile() {
        String program = folder.resolve("sum").toString();
        String source = Checkout.file("jmpi-tests/src/test/c/mpich_sum.c");
        Command.of(Requires.program("mpicc.mpich"), "-Wall", "-Wextra", "-Werror", "-o", program, source)
                .run()
                .assertSuccess();
        return program;
    }

    /** In the rig, so that MPICH finds no real network. Over TCP it has hung in MPI_Finalize. */
    private static List<String> linesInRig(String... arguments) {
        Namespaces.require();
        Requires.that(Files.isExecutable(Path.of("/usr/sbin/sshd")), "sshd");
        return Command.jmpiexec(arguments)
                .prefix(Checkout.file("scripts/rigs/hosts"), "2")
                .env("UCX_TLS", "self,sm")
                .run()
                .assertSuccess()
                .stdout()
                .lines()
                .sorted()
                .toList();
    }
}
