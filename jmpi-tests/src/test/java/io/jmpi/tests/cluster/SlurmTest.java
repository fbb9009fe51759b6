package io.jmpi.tests.cluster;

import static io.jmpi.tests.cluster.Launchers.inSlurm;
import static io.jmpi.tests.cluster.Launchers.java;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What is peculiar to Slurm: batch scripts, allocations, and tasks without PMI. */
@Tag("process")
class SlurmTest {
    /** {@code sbatch --wait} would do, but it sleeps for seconds between its looks. */
    private static final String SUBMIT_AND_WAIT = """
            job=$(sbatch --parsable --output=job.out "$@") || exit
            while [ -n "$(squeue -h -j "$job")" ]; do sleep 0.1; done
            cat job.out
            scontrol show job "$job" | grep -q JobState=COMPLETED
            """;

    @TempDir
    Path folder;

    @Test
    void severalTasksWithoutPmiAreToldTheFlag() {
        Outcome outcome = inSlurm(java(LaunchersProbe.class, "describe"), "srun", "-n", "2")
                .run()
                .assertFailure();
        assertTrue(outcome.stderr().contains("add --mpi=pmi2 to srun"), outcome::toString);
        assertEquals("", outcome.stdout(), outcome::toString);
    }

    @Test
    void aBatchScriptALoneTaskAndTasksThatOptOutAreJobsOfOneRank() throws IOException {
        Files.writeString(folder.resolve("job.sh"), """
                #!/bin/sh -e
                "$@"
                srun -N 1 -n 1 "$@"
                srun -n 2 env -u SLURM_STEP_NUM_TASKS "$@"
                """);
        Outcome outcome = submit(java(LaunchersProbe.class, "describe"), "--ntasks=4", "job.sh");
        assertEquals(
                4,
                outcome.stdout()
                        .lines()
                        .filter(line -> line.startsWith("rank 0 of 1 "))
                        .count(),
                outcome::toString);
    }

    @Test
    void theBatchScriptOfTheManualRuns() throws IOException {
        String manual = Files.readString(Checkout.root().resolve("docs/cluster.md"));
        int start = manual.indexOf("#!/bin/bash");
        Files.writeString(folder.resolve("job.sh"), manual.substring(start, manual.indexOf("```", start)));
        Files.copy(
                Checkout.root().resolve("examples/ConjugateGradient.java"), folder.resolve("ConjugateGradient.java"));
        LaunchersTest.assertSolvedOnce(50, submit(List.of(), "job.sh").stdout());
    }

    /** No sshd runs in the rig, so only srun can have reached the nodes. */
    @Test
    void jmpiexecFillsAnAllocationOfTwoNodes() {
        List<String> job = List.of(
                Checkout.file("bin/jmpiexec"), "-cp", Job.testClassPath(), LaunchersProbe.class.getName(), "describe");
        Outcome outcome =
                inSlurm(job, "salloc", "--nodes=2", "--ntasks-per-node=2").run().assertSuccess();
        assertEquals(
                List.of("rank 0 of 4 on n1", "rank 1 of 4 on n1", "rank 2 of 4 on n2", "rank 3 of 4 on n2"),
                outcome.stdout()
                        .lines()
                        .map(line -> line.replaceFirst(" jna=.*", ""))
                        .sorted()
                        .toList(),
                outcome::toString);
    }

    private Outcome submit(List<String> scriptArguments, String... sbatchArguments) {
        List<String> words = new ArrayList<>(List.of(sbatchArguments));
        words.addAll(scriptArguments);
        return inSlurm(words, "sh", "-c", SUBMIT_AND_WAIT, "sh")
                .directory(folder)
                .env("PATH", Checkout.file("bin") + File.pathSeparator + System.getenv("PATH"))
                .run()
                .assertSuccess();
    }
}
