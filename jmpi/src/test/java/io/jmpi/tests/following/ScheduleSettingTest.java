package io.jmpi.tests.following;

import static io.jmpi.tests.following.Samples.BARE;
import static io.jmpi.tests.following.Samples.CHAIN;
import static io.jmpi.tests.following.Samples.write;
import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.Op;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(60)
class ScheduleSettingTest {
    static final String SETTING = "jmpi.collective.schedule";

    @TempDir
    Path folder;

    @Test
    void onlyCallsThatFitFollowTheFile() throws IOException {
        Mpi.runThreads(3, Map.of(SETTING, " " + write(folder, CHAIN) + " ,"), world -> {
            try (Comm dup = world.dup();
                    Comm reversed = Objects.requireNonNull(world.split(0, -world.rank()))) {
                assertEquals(2, handshakes(world, () -> new Deliveries(world, 1).bcast(0, true)));
                assertEquals(2, handshakes(world, () -> new Deliveries(dup, 1).bcast(0, true)));
                assertEquals(0, handshakes(world, () -> new Deliveries(reversed, 1).bcast(0, true)));
                assertEquals(0, handshakes(world, () -> new Deliveries(world, 1).bcast(1, true)));
                assertEquals(0, handshakes(world, () -> new Deliveries(world, 1).scatter(0, false)));
            }
        });
    }

    @Test
    void aFileWithoutPatternOrForwardingServesScatterAndBcast() throws IOException {
        Mpi.runThreads(3, Map.of(SETTING, write(folder, BARE).toString()), world -> {
            assertEquals(2, handshakes(world, () -> new Deliveries(world, 1).bcast(0, true)));
            assertEquals(2, handshakes(world, () -> new Deliveries(world, 1).scatter(0, false)));
        });
    }

    private static long handshakes(Comm world, Runnable call) {
        return world.allreduce(Handshakes.during(world, call), Op.SUM);
    }

    @Test
    void aFileThatCannotBeFollowedFailsTheJob() throws IOException {
        String chain = write(folder, CHAIN).toString();
        String partial = write(folder, BARE.replace("\"to\": 1", "\"to\": 3")).toString();
        assertRefused(3, Map.of(SETTING, folder + "/missing.json"), "missing.json");
        assertRefused(3, Map.of(SETTING, write(folder, "{\n]").toString()), "line 2");
        assertRefused(3, Map.of(SETTING, ","), "names no file");
        assertRefused(4, Map.of(SETTING, chain), "is for 3 ranks, but the job has 4");
        assertRefused(4, Map.of(SETTING, partial), "Comm.manyToMany");
        assertRefused(3, Map.of(SETTING, chain + "," + write(folder, BARE)), "are both for bcast from root 0");
        assertRefused(3, Map.of(SETTING, chain, "jmpi.collective.bcast", "chain"), "jmpi.collective.bcast forces");
    }

    private static void assertRefused(int ranks, Map<String, String> settings, String cause) {
        assertFails(ErrorClass.ARG, cause, () -> Mpi.runThreads(ranks, settings, Comm::barrier));
    }
}
