package io.jmpi.core.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** In each tree, process 10 has started the ranks 21, 22 and, through a wrapper, 31. */
class ProcessTreeTest {
    @TempDir
    Path proc;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # name          | arguments                  | group | session | the ranks' group | admitted
            java            | -cp x io.jmpi.cli.JmpiExec | 10    | 10      | 10               | 10
            java            | -cp x io.jmpi.launch.Agent | 10    | 10      | 21               | 10
            hydra_pmi_proxy | --proxy-id 0               | 10    | 10      | 21               | 10
            slurmstepd      | [7.0]                      | 10    | 10      | 21               | 10
            a) (b c         | of an unknown launcher     | 10    | 5       | 10               | 10
            -bash           | a login shell              | 10    | 10      | 10               | 0
            bash            | an interactive shell       | 10    | 5       | 21               | 0
            sshd            | -D                         | 10    | 10      | 21               | 0
            java            | -cp x org.example.Daemon   | 10    | 10      | 10               | 0
            """)
    void theNearestCommonAncestorIsAdmittedIfItServesOnlyTheJob(
            String name, String arguments, int group, int session, int ranksGroup, int admitted) throws IOException {
        process(5, "bash", 1, 5, 5);
        process(10, name, 5, group, session);
        Files.writeString(proc.resolve("10/cmdline"), (name + " " + arguments).replace(' ', '\0'));
        process(21, "java", 10, ranksGroup, session);
        process(22, "java", 10, ranksGroup, session);
        process(30, "wrapper", 10, ranksGroup, session);
        process(31, "java", 30, ranksGroup, session);
        assertEquals(admitted, new ProcessTree(proc).jobRoot(21, new int[] {22, 31}));
        assertEquals(admitted, new ProcessTree(proc).jobRoot(31, new int[] {21, 22}));
    }

    @Test
    void theFirstProcessIsAdmittedOnlyIfItIsTheLauncher() throws IOException {
        process(1, "bash", 0, 1, 1);
        for (int rank = 21; rank <= 23; rank++) {
            process(rank, "java", 1, 1, 1);
        }
        assertEquals(0, new ProcessTree(proc).jobRoot(21, new int[] {22, 23}));
        assertEquals(0, new ProcessTree(proc).jobRoot(21, new int[] {1}));
        Files.writeString(proc.resolve("1/stat"), "1 (mpirun) S 0 1 1 0 -1\n");
        assertEquals(1, new ProcessTree(proc).jobRoot(21, new int[] {22, 23}));
    }

    @Test
    void aLonePeerIsAdmittedItself() {
        assertEquals(22, new ProcessTree(proc).jobRoot(21, new int[] {22}));
    }

    @Test
    void processesThatCannotBeSeenAdmitNobody() {
        assertEquals(0, new ProcessTree(proc).jobRoot(21, new int[] {22, 23}));
    }

    private void process(int pid, String name, int parent, int group, int session) throws IOException {
        Path folder = Files.createDirectory(proc.resolve(String.valueOf(pid)));
        Files.writeString(
                folder.resolve("stat"), "%d (%s) S %d %d %d 0 -1\n".formatted(pid, name, parent, group, session));
    }
}
