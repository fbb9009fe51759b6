package io.jmpi.tests.survival;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Running;
import io.jmpi.tests.support.Transport;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The example, with ranks killed at random moments from their start to their end. {@code -Djmpitest.runs=N} sets the number of runs. */
@Tag("process")
class SurvivingSolverTest {
    private static final long SEED = Long.getLong("jmpitest.seed", 1);
    private static final int RANKS = 8;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"SHM,200,3000", "OWN_TCP,200,500", "TCP,20,500"})
    void givesItsUsualAnswer(Transport transport, int longRuns, String steps) throws InterruptedException {
        String usual = Command.jmpiexec("-n", "1", "examples/Heat.java", "64", steps)
                .run()
                .assertSuccess()
                .stdout();
        Command solver = Command.jmpiexec(
                        "--survive", "-n", "" + RANKS, "-XX:TieredStopAtLevel=1", "-Djmpi.shm.directory=" + folder)
                .append("examples/SurvivingHeat.java", "64", steps)
                .env("TMPDIR", folder.toString())
                .transport(transport);
        int millis = timeUndisturbed(solver, usual);
        int runs = Integer.getInteger("jmpitest.runs", Requires.ALL ? longRuns : 2);
        long seed = SEED;
        int[] byDeaths = new int[4];
        for (; seed - SEED - byDeaths[0] < runs; seed++) {
            assertTrue(byDeaths[0] < runs + 10, "most jobs were over before a kill");
            int deaths = runWithKills(solver, seed, millis, usual);
            byDeaths[deaths]++;
            if (deaths == 0) {
                millis = timeUndisturbed(solver, usual); // the machine may have been busier when it was last timed
            }
        }
        IO.println(
                transport + ": runs with 0 to 3 deaths " + Arrays.toString(byDeaths) + "; one takes " + millis + " ms");
    }

    /** Returns the milliseconds from the start of the last rank to the job's end. */
    private static int timeUndisturbed(Command solver, String usual) throws InterruptedException {
        try (Running job = solver.start()) {
            awaitRanks(job);
            long start = System.nanoTime();
            assertEquals(usual, job.await().assertSuccess().stdout());
            return (int) TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start);
        }
    }

    /** Returns how many ranks died. */
    private int runWithKills(Command solver, long seed, int millis, String usual) throws InterruptedException {
        Random random = new Random(seed * 0x9E3779B97F4A7C15L);
        try (Running job = solver.start()) {
            List<ProcessHandle> ranks = awaitRanks(job);
            Collections.shuffle(ranks, random);
            int kills = 1 + random.nextInt(3);
            Thread.sleep(random.nextInt(millis));
            for (ProcessHandle victim : ranks.subList(0, kills)) {
                victim.destroyForcibly();
                Thread.sleep(List.of(0, random.nextInt(30), random.nextInt(millis / 4))
                        .get(random.nextInt(3)));
            }
            Outcome outcome = job.await();
            String story = "seed " + seed + ": " + outcome;
            assertEquals(0, outcome.exitCode(), story);
            // The attempt is made again if a rank dies just after the answer is printed.
            assertEquals(
                    List.of(usual.strip()), outcome.stdout().lines().distinct().toList(), story);
            assertTrue(outcome.stderr().matches("(jmpiexec: rank \\d .*SIGKILL.*\n){0," + kills + "}"), story);
            assertEquals(
                    List.of(), ranks.stream().filter(ProcessHandle::isAlive).toList(), story);
            assertArrayEquals(new String[0], folder.toFile().list(), story);
            return (int) outcome.stderr().lines().count();
        }
    }

    private static List<ProcessHandle> awaitRanks(Running job) throws InterruptedException {
        while (true) {
            List<ProcessHandle> ranks = job.process()
                    .children()
                    .filter(child -> child.info().commandLine().orElse("").contains("-XX:ActiveProcessorCount"))
                    .collect(Collectors.toCollection(ArrayList::new));
            if (ranks.size() == RANKS) {
                return ranks;
            }
            assertTrue(job.process().isAlive(), () -> job.await().toString());
            Thread.sleep(5);
        }
    }
}
