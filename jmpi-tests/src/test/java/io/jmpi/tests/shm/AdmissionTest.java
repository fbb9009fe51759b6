package io.jmpi.tests.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Running;
import io.jmpi.tests.support.Transport;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whom ranks let past Yama. The calls are watched, so the kernel need not have it. */
@Tag("process")
class AdmissionTest {
    private static String[] rank = {};

    @BeforeAll
    static void build(@TempDir Path folder) {
        rank = CopyWatcher.buildIn(folder).rank(Joins.class);
    }

    @Test
    void twoRanksAdmitEachOther() {
        Outcome outcome = Command.jmpiexec("-n", "2").append(rank).run().assertSuccess();
        List<Long> ranks = List.copyOf(pairs(outcome, " is a child of ").keySet());
        assertEquals(Map.of(ranks.get(0), ranks.get(1), ranks.get(1), ranks.get(0)), pairs(outcome, " admits "));
    }

    /** In a session of its own, jmpiexec stands where a login shell would. */
    @Test
    void wrappedRanksAdmitTheLauncher() {
        Command job =
                Command.jmpiexec("-n", "3", "sh", "-c", "\"$@\"; exit $?", "sh").append(rank);
        try (Running running = job.prefix(Requires.program("setsid")).start()) {
            Outcome outcome = running.await().assertSuccess();
            long launcher = running.process().pid();
            assertEquals(
                    List.of(launcher, launcher, launcher),
                    List.copyOf(pairs(outcome, " admits ").values()));
        }
    }

    @ParameterizedTest
    @CsvSource({"mpiexec.hydra -n 3", "mpirun.openmpi --allow-run-as-root --oversubscribe -n 3"})
    void anotherLauncherIsAdmitted(String launcher) {
        String[] words = launcher.split(" ", -1);
        Requires.program(words[0]);
        Outcome outcome = Command.of(words).append(rank).run().assertSuccess();
        assertEquals(3, pairs(outcome, " admits ").size(), outcome::toString);
        assertEquals(pairs(outcome, " is a child of "), pairs(outcome, " admits "));
    }

    @ParameterizedTest
    @CsvSource({"2, TCP, auto", "2, SHM, off", "1, SHM, auto"})
    void withoutSingleCopyNobodyIsAdmitted(String ranks, Transport transport, String singleCopy) {
        Outcome outcome = Command.jmpiexec("-n", ranks)
                .append(rank)
                .transport(transport)
                .env("JMPI_SHM_SINGLE_COPY", singleCopy)
                .run()
                .assertSuccess();
        assertEquals(Map.of(), pairs(outcome, " admits "));
    }

    private static Map<Long, Long> pairs(Outcome outcome, String relation) {
        Map<Long, Long> pairs = new HashMap<>();
        outcome.stdout()
                .lines()
                .filter(line -> line.contains(relation))
                .map(line -> line.split(relation, 2))
                .forEach(pids -> pairs.put(Long.valueOf(pids[0]), Long.valueOf(pids[1])));
        return pairs;
    }

    static final class Joins {
        private Joins() {}

        static void main() {
            Mpi.run(world -> {
                ProcessHandle self = ProcessHandle.current();
                IO.print(self.pid() + " is a child of "
                        + self.parent().orElseThrow().pid() + "\n");
                world.barrier();
            });
        }
    }
}
