package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Small messages share packets, and none is left behind when the sender makes no further call. */
@Tag("process")
class BurstTest {
    @ParameterizedTest
    @EnumSource(names = {"OWN_TCP", "TCP", "TCP_LIBFABRIC2"})
    void endOfABurstArrivesWhileTheSenderIsAway(Transport transport, @TempDir Path folder) {
        Job.of(Rank.class, 2).transport(transport).args(folder).run().assertSuccess();
    }

    static final class Rank {
        private static final int ROUNDS = 300;

        /** Too few to use up the credits, so that only a burst makes messages share a packet. */
        private static final int MESSAGES = 12;

        private Rank() {}

        static void main(String[] args) {
            Mpi.run(world -> {
                world.barrier();
                for (int round = 0; round < ROUNDS; round++) {
                    Path arrived = Path.of(args[0], "round" + round);
                    exchange(world);
                    if (world.rank() == 1) {
                        Files.createFile(arrived);
                    }
                    while (!Files.exists(arrived)) {
                        Thread.sleep(1);
                    }
                    world.barrier();
                }
                if (world.rank() == 0) {
                    long packets = world.counters().get(System.getenv("JMPI_TRANSPORT") + ".packets.sent");
                    assertTrue(packets < ROUNDS * MESSAGES, packets + " packets");
                }
            });
        }

        private static void exchange(Comm world) {
            int[] value = new int[1];
            for (int i = 0; i < MESSAGES; i++) {
                if (world.rank() == 0) {
                    value[0] = i;
                    world.send(value, 1, 0);
                } else {
                    world.recv(value, 0, 0);
                    assertEquals(i, value[0]);
                }
            }
        }
    }
}
