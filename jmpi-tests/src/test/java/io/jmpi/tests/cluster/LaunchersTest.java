package io.jmpi.tests.cluster;

import static io.jmpi.tests.cluster.Launchers.java;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.p2p.RandomTraffic;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.spi.ToolProvider;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Plain {@code java} under srun, Hydra and Open MPI's mpirun. */
@Tag("process")
class LaunchersTest {
    private static final int RANKS = Requires.CLUSTER ? 4 : 2;
    private static final int MESSAGES = Requires.CLUSTER ? 1500 : 90;
    private static final int LARGEST_BYTES = 1 << 20;
    private static final Pattern SOLUTION =
            Pattern.compile("(\\d+) unknowns, \\d+ iterations, relative residual \\S+, largest error (\\S+)\n");

    @TempDir
    static Path classes;

    @BeforeAll
    static void compileTheSolver() {
        String source = Checkout.file("examples/ConjugateGradient.java");
        ToolProvider javac = ToolProvider.findFirst("javac").orElseThrow();
        assertEquals(
                0, javac.run(System.out, System.err, "-cp", Job.wholeClassPath(), "-d", classes.toString(), source));
    }

    /** Asserts one solution of the Laplacian: ranks that did not find each other would each print their own. */
    static void assertSolvedOnce(int side, String output) {
        Matcher solution = SOLUTION.matcher(output);
        assertTrue(solution.find(), output);
        assertEquals(side * side, Integer.parseInt(solution.group(1)), output);
        assertTrue(Double.parseDouble(solution.group(2)) < 1e-6, output);
        assertFalse(solution.find(), output);
    }

    static void assertTrafficChecked(int ranks, int messages, Outcome outcome) {
        List<Integer> reporting = Pattern.compile("rank (\\d+) \\{")
                .matcher(outcome.assertSuccess().stdout())
                .results()
                .map(match -> Integer.valueOf(match.group(1)))
                .sorted()
                .toList();
        assertEquals(IntStream.range(0, ranks).boxed().toList(), reporting, outcome::toString);
        assertTrue(outcome.stdout().contains("checked " + ranks * messages + " messages"), outcome::toString);
    }

    @ParameterizedTest
    @EnumSource
    void randomTraffic(Launchers launcher) {
        List<String> program = java(RandomTraffic.class, 1 + launcher.name().length(), MESSAGES, LARGEST_BYTES);
        assertTrafficChecked(RANKS, MESSAGES, launcher.start(RANKS, program).run());
    }

    @ParameterizedTest
    @EnumSource
    void solver(Launchers launcher) {
        int side = Requires.CLUSTER ? 100 : 20;
        String classPath = Job.wholeClassPath() + File.pathSeparator + classes;
        List<String> program = List.of(Checkout.plainJvm("-cp", classPath, "ConjugateGradient", String.valueOf(side)));
        assertSolvedOnce(
                side, launcher.start(RANKS, program).run().assertSuccess().stdout());
    }

    /** The probe also fails if a signal handler has changed. */
    @ParameterizedTest
    @EnumSource
    void worldIsWholeAndPmixIsLoadedOnlyWhereItIsSpoken(Launchers launcher) throws IOException {
        Outcome outcome = launcher.start(RANKS, java(LaunchersProbe.class, "describe"))
                .run()
                .assertSuccess();
        String output = outcome.stdout();
        for (int rank = 0; rank < RANKS; rank++) {
            assertTrue(output.contains("rank " + rank + " of " + RANKS + " on "), outcome::toString);
        }
        if (launcher.isSlurm()) {
            assertTrue(output.contains(" on n1 ") && output.contains(" on n2 "), outcome::toString);
        }
        assertEquals(launcher.speaksPmix(), output.contains("jna=true"), "JNA was loaded");
        assertEquals(launcher.speaksPmix(), !output.contains("pmix=none"), "libpmix was loaded");
        if (launcher == Launchers.OPEN_MPI_5) {
            Path prefix = Launchers.mpirun5().resolveSibling("..").toRealPath();
            assertTrue(output.contains("pmix=" + prefix + "/"), "the launcher's own libpmix was loaded");
        }
    }

    @ParameterizedTest
    @EnumSource
    void valuesOutliveTheRanksThatPutThem(Launchers launcher) {
        Outcome outcome =
                launcher.start(2, java(LaunchersProbe.class, "read-late")).run().assertSuccess();
        assertEquals("read the values of 2 ranks\n", outcome.stdout(), outcome::toString);
    }

    @ParameterizedTest
    @EnumSource
    void aThrowEndsTheJob(Launchers launcher) {
        Outcome outcome =
                launcher.start(2, java(LaunchersProbe.class, "throw")).run().assertFailure();
        assertTrue(outcome.stderr().contains("broken on purpose"), outcome::toString);
    }

    @ParameterizedTest
    @EnumSource
    void aRankThatVanishesEndsTheJob(Launchers launcher) {
        Requires.clusterLongForms();
        launcher.start(2, java(LaunchersProbe.class, "halt")).run().assertFailure();
    }

    /** Slurm kills the step, and may report that instead of the code. */
    @ParameterizedTest
    @EnumSource(names = {"HYDRA", "OPEN_MPI_4", "OPEN_MPI_5"})
    void abortGivesItsExitCode(Launchers launcher) {
        Requires.clusterLongForms();
        Outcome outcome = launcher.start(2, java(LaunchersProbe.class, "abort")).run();
        assertEquals(7, outcome.exitCode(), outcome::toString);
    }

    /** The shell in between also hides the launcher, whose libpmix must still be found. */
    @Test
    void ranksBoundToOneCoreGetSerialGcAndAreRight() {
        String bound =
                "core=$(grep Cpus_allowed_list /proc/self/status | grep -o '[0-9]*$') && taskset -c $core \"$@\"";
        List<String> program = new ArrayList<>(List.of("sh", "-c", bound, "sh"));
        program.addAll(java("-Xlog:gc:stderr", RandomTraffic.class, 5, MESSAGES, LARGEST_BYTES));
        Outcome outcome = Launchers.OPEN_MPI_4.start(2, program).run();
        assertTrafficChecked(2, MESSAGES, outcome);
        assertTrue(outcome.stderr().contains("Using Serial"), outcome::toString);
    }

    @Test
    void aNamedLibpmixIsUsedOrTheJobFails() {
        Outcome outcome = Launchers.OPEN_MPI_4
                .start(1, java(LaunchersProbe.class, "describe"))
                .env("JMPI_PMIX_LIBRARY", classes + "/absent.so")
                .run()
                .assertFailure();
        assertTrue(outcome.stderr().contains("absent.so. Set JMPI_PMIX_LIBRARY"), outcome::toString);
    }

    @Test
    void missingJnaIsNamed() {
        String withoutJna = Job.wholeClassPath().replaceFirst("[^:]*/jna-[^:]*:", "");
        List<String> program =
                List.of(Checkout.plainJvm("-cp", withoutJna, LaunchersProbe.class.getName(), "describe"));
        Outcome outcome = Launchers.OPEN_MPI_4.start(1, program).run().assertFailure();
        assertTrue(outcome.stderr().contains("takes JNA"), outcome::toString);
    }
}
