package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** When one rank throws, its stack is printed and no other. */
@Tag("process")
class BystandersTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"throw-in-run,TCP", "throw-in-operator,SHM", "throw-in-session,TCP", "throw-slowly,SHM"})
    void underJmpiexec(String action, Transport transport) {
        assertOnlyTheCause(
                Job.of(JoiningProbe.class, 3).transport(transport).args(action).run());
    }

    @ParameterizedTest
    @EnumSource(names = {"HYDRA", "OPEN_MPI_4"})
    void underOtherLaunchers(Launchers launcher) {
        Outcome outcome = launcher.start(2, Launchers.java(JoiningProbe.class, "throw-in-session"))
                .run();
        assertEquals(1, stacks(outcome.assertFailure()), outcome::toString);
        assertTrue(outcome.stderr().contains("the first cause"), outcome::toString);
    }

    /** The slow hook lets the bystanders live long enough to complain. */
    @Test
    void inMpjsFinalize() throws IOException {
        assertOnlyTheCause(compat("mpj", """
                mpi.MPI.Init(args);
                Runtime.getRuntime().addShutdownHook(new Thread(() -> LockSupport.parkNanos(500_000_000)));
                mpi.MPI.COMM_WORLD.Barrier();
                if (mpi.MPI.COMM_WORLD.Rank() == 0) throw new IllegalStateException("the first cause");
                mpi.MPI.Finalize();
                """));
    }

    @Test
    void underOpenMpisFatalErrorHandler() throws IOException {
        assertOnlyTheCause(compat("openmpi", """
                mpi.MPI.Init(args);
                int rank = mpi.MPI.COMM_WORLD.getRank();
                mpi.MPI.COMM_WORLD.setErrhandler(rank == 0 ? mpi.MPI.ERRORS_RETURN : mpi.MPI.ERRORS_ARE_FATAL);
                var operator = new mpi.Op(new mpi.UserFunction() {
                    public void call(Object in, Object inOut, int count, mpi.Datatype type) {
                        if (rank == 0) throw new IllegalStateException("the first cause");
                    }
                }, true);
                try {
                    mpi.MPI.COMM_WORLD.allReduce(new int[100_000], 100_000, mpi.MPI.INT, operator);
                } finally {
                    Thread.sleep(100);
                }
                """));
    }

    @Test
    void oneRankReportsWhenThePeerHadEndedWell() {
        Outcome outcome =
                Job.of(JoiningProbe.class, 3).args("wait-for-finished").run();
        assertEquals(1, stacks(outcome.assertFailure()), outcome::toString);
        assertTrue(outcome.stderr().contains("MpiException"), outcome::toString);
    }

    private Outcome compat(String api, String body) throws IOException {
        Path source = Files.writeString(
                folder.resolve("Old.java"), "void main(String[] args) throws Exception {" + body + "}");
        return Command.jmpiexec("--compat", api, "-n", "3", source.toString())
                .env("XDG_CACHE_HOME", folder.toString())
                .run();
    }

    private static void assertOnlyTheCause(Outcome outcome) {
        assertEquals(1, outcome.exitCode(), outcome::toString);
        List<String> reports = outcome.stderr()
                .lines()
                .filter(line -> line.startsWith("jmpi: "))
                .toList();
        assertEquals(1, reports.size(), outcome::toString);
        assertTrue(reports.getFirst().matches("jmpi: rank 0 failed: .*the first cause.*"), outcome::toString);
    }

    private static int stacks(Outcome outcome) {
        return outcome.stderr().split("(?m)^jmpi: .*\n\tat ", -1).length - 1;
    }
}
