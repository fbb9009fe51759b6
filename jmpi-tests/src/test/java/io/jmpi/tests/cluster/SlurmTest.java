package io.jmpi.tests.cluster;

import static io.jmpi.tests.cluster.Launchers.inSlurm;
import static io.jmpi.tests.cluster.Launchers.java;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    /** Gives the rig an address to which no TCP connection can be made. */
    private static final String FIREWALL = """
            ip address add 10.9.9.9/32 dev lo && ip rule add pref 10 lookup local && ip rule del pref 0 || exit
            ip rule add pref 5 to 10.9.9.9 ipproto tcp prohibit || exit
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

    /** The second job runs on a part of the allocation, whose request in total it cannot inherit. */
    @Test
    void oneStepStartsAnAllocationByGpus() {
        Outcome outcome = onThreeNodes("--gpus=6 --ntasks-per-gpu=1", """
                        show='echo $(hostname) step $SLURM_STEP_ID gpus $CUDA_VISIBLE_DEVICES'
                        bin/jmpiexec --fan-out 1 sh -c "$show" | sort | uniq -c | xargs -L 1
                        bin/jmpiexec -hosts n3 sh -c "$show"
                        """).assertSuccess();
        assertEquals("""
                2 n1 step 0 gpus 0,1
                2 n2 step 0 gpus 0,1
                2 n3 step 0 gpus 0,1
                n3 step 1 gpus 0,1
                """, outcome.stdout(), outcome::toString);
    }

    /** n1 is the parent of n2, and that of n3. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "kill -9 $(cat /run/agent-0)",
                "scontrol update nodename=n1 state=down reason=test",
                "kill -9 $(cat /run/agent-0) $(grep -ls slurmstepd $(cat /run/above-0) | cut -d / -f 3)"
            })
    void theOtherNodesOfAStepSurviveOne(String loss) {
        if (!loss.endsWith("agent-0)")) {
            Requires.clusterLongForms();
        }
        Outcome outcome = onThreeNodes("--no-kill", """
                        bin/jmpiexec --survive --fan-out 1 sh -c '
                          above=$PPID
                          for level in 1 2 3; do
                            above=$(cut -d " " -f 4 /proc/$above/stat) && echo /proc/$above/comm >>/run/above-$PMI_RANK
                          done
                          echo $PPID >/run/agent-$PMI_RANK
                          until test -e /run/go -a $PMI_RANK != 0; do sleep 0.1; done
                          hostname' >/run/output &
                        until test -s /run/agent-0 -a -s /run/agent-1 -a -s /run/agent-2; do sleep 0.1; done
                        %s
                        while test -e /proc/$(cat /run/agent-0); do sleep 0.1; done
                        touch /run/go
                        wait $!
                        echo $?
                        sort /run/output
                        """.formatted(loss));
        assertEquals("0\nn2\nn3\n", outcome.stdout(), outcome::toString);
        // Slurm kills the rank before its agent, which may have time to report that.
        boolean rankFirst = loss.startsWith("scontrol")
                && outcome.stderr().contains("jmpiexec: rank 0 died: it exited with code 137 (SIGKILL)");
        assertTrue(rankFirst || outcome.stderr().contains("jmpiexec: rank 0 died: host n1: "), outcome::toString);
    }

    /** Its agent does not listen, or does so behind a firewall. */
    @ParameterizedTest
    @ValueSource(strings = {"unset SLURM_LAUNCH_NODE_IPADDR", "export SLURM_LAUNCH_NODE_IPADDR=10.9.9.9"})
    void aNodeThatCannotBeCalledGetsAStepOfItsOwn(String line) throws IOException {
        Requires.clusterLongForms();
        Outcome outcome = withPrologOnN2(line).assertSuccess();
        assertEquals(
                List.of("n1 0", "n2 1", "n3 0"),
                outcome.stdout().lines().sorted().toList(),
                outcome::toString);
    }

    @Test
    void aNodeWhoseAgentCannotStartIsNamed() throws IOException {
        Requires.clusterLongForms();
        Outcome outcome = withPrologOnN2("export PATH=/absent").assertFailure();
        assertTrue(
                outcome.stderr().matches("jmpiexec: host n2: its shell exited with code 127: .*found no JDK .*\n"),
                outcome::toString);
    }

    @Test
    void aHostOutsideTheAllocationIsNamed() {
        Requires.clusterLongForms();
        Outcome outcome = onThreeNodes("--ntasks-per-node=1", "bin/jmpiexec -hosts n1,n7,n2 true")
                .assertFailure();
        assertTrue(
                outcome.stderr().startsWith("jmpiexec: host n7, which is not in the allocation: srun exited"),
                outcome::toString);
    }

    /** The line is one of srun's {@code --task-prolog}. */
    private Outcome withPrologOnN2(String line) throws IOException {
        Path prolog = Files.writeString(
                folder.resolve("prolog"), "#!/bin/sh\n[ $SLURMD_NODENAME != n2 ] || echo " + line + "\n");
        assertTrue(prolog.toFile().setExecutable(true));
        return onThreeNodes(
                "--ntasks-per-node=1",
                FIREWALL + "bin/jmpiexec -launcher slurm -launcher-exec 'srun --task-prolog=" + prolog + "' --fan-out 1"
                        + " sh -c 'echo $(hostname) $SLURM_STEP_ID'");
    }

    private static Outcome onThreeNodes(String allocation, String script) {
        List<String> words = new ArrayList<>(List.of("--nodes", "3", "salloc", "--quiet", "--nodes=3"));
        words.addAll(List.of(allocation.split(" ", -1)));
        words.addAll(List.of("sh", "-c", script));
        return inSlurm(words).run();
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
