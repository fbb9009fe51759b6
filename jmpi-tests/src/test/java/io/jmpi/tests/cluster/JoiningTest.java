package io.jmpi.tests.cluster;

import static io.jmpi.tests.cluster.Launchers.java;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A place in a job is taken once, by the first process in a line of descent that has jmpi. */
@Tag("process")
class JoiningTest {
    /** The children must leave the folder of the job's trace alone, too. */
    @Test
    void childrenAndSecondJoinsLeaveTheJobAlone(@TempDir Path folder) {
        assertUnharmed(Job.of(JoiningProbe.class, 2)
                .args("family", true)
                .command()
                .env("JMPI_TRACE", folder.resolve("trace").toString())
                .run());
    }

    /** Each with a wrapper script. */
    @ParameterizedTest
    @CsvSource({"HYDRA,''", "HYDRA,-pmi-port", "OPEN_MPI_4,''"})
    void soTheyDoUnderOtherLaunchers(Launchers launcher, String option) {
        List<String> program = new ArrayList<>(option.isEmpty() ? List.of() : List.of(option));
        program.addAll(List.of("sh", "-c", "\"$@\"; exit $?", "sh"));
        boolean hasDescriptor = launcher == Launchers.HYDRA && option.isEmpty();
        program.addAll(java(JoiningProbe.class, "family", !hasDescriptor));
        assertUnharmed(launcher.start(2, program).run());
    }

    @ParameterizedTest
    @EnumSource(names = {"SRUN_PMI2", "SRUN_PMIX", "OPEN_MPI_5"})
    void andUnderTheRest(Launchers launcher) {
        Requires.clusterLongForms();
        assertUnharmed(
                launcher.start(2, java(JoiningProbe.class, "family", false)).run());
    }

    @Test
    void aRankBehindAScriptAndAJvmWithoutJmpiJoinsEachTime() {
        Command job = Command.jmpiexec("-n", "2", "sh", "-c", "\"$@\" && \"$@\"", "sh")
                .append(Checkout.plainJvm(
                        "-cp", Job.locationOf(JoiningProbe.class), JoiningProbe.Wrapper.class.getName()))
                .append(java(JoiningProbe.class, "size").toArray(String[]::new));
        assertEquals("a job of 2\n".repeat(4), job.run().assertSuccess().stdout());
    }

    @Test
    void aJvmThatHasJmpiCanHandItsPlaceOver() {
        Command job = Job.of(JoiningProbe.Wrapper.class, 2)
                .command()
                .append("env", "JMPIEXEC_JOIN=true")
                .append(java(JoiningProbe.class, "size").toArray(String[]::new));
        assertEquals("a job of 2\n".repeat(2), job.run().assertSuccess().stdout());
    }

    private static void assertUnharmed(Outcome outcome) {
        assertEquals("sum 2\n".repeat(2), outcome.assertSuccess().stdout(), outcome::toString);
        long notices = outcome.stderr()
                .lines()
                .filter(line -> line.contains("a job of one rank"))
                .count();
        assertEquals(3, notices, outcome::toString);
        assertTrue(outcome.stderr().lines().noneMatch(line -> line.startsWith("\tat ")), outcome::toString);
    }
}
