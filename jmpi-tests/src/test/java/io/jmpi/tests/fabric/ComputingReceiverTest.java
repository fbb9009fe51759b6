package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Request;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A receiver with small receives posted makes no call until its sender is through, and its helper has no tick. */
@Tag("process")
class ComputingReceiverTest {
    @ParameterizedTest
    @EnumSource(names = {"OWN_TCP", "TCP", "TCP_LIBFABRIC2"})
    void sendsThatNeedAnAnswerGetIt(Transport transport, @TempDir Path folder) {
        Job.of(Rank.class, 2)
                .transport(transport)
                .setting("io.jmpi.tick", "off")
                .setting("jmpi.unexpected-budget", "64k")
                .args(folder)
                .command()
                .timeout(Duration.ofSeconds(40))
                .run()
                .assertSuccess();
    }

    static final class Rank {
        private static final int ROUNDS = 20;

        /** Longer than the credit, and shorter than the eager limit. */
        private static final int PAST_CREDIT_INTS = 16 << 10;

        private Rank() {}

        static void main(String[] args) {
            Mpi.run(world -> {
                for (int round = 0; round < ROUNDS; round++) {
                    Path folder = Files.createDirectories(Path.of(args[0], "round" + round));
                    // Half of the rounds follow a quick exchange, during which the helper is not to be woken.
                    for (int i = 0; i < round % 2 * 100; i++) {
                        Request answer = world.irecv(Buf.of(new int[1]), 1 - world.rank(), 1);
                        world.send(new int[1], 1 - world.rank(), 1);
                        answer.await();
                    }
                    if (world.rank() == 0) {
                        send(world, folder, round);
                    } else {
                        receive(world, folder, round);
                    }
                }
                assertTrue(world.rank() == 1 || world.counters().get("handshakes") >= 2 * ROUNDS);
            });
        }

        private static void send(Comm world, Path folder, int round) throws IOException, InterruptedException {
            await(folder.resolve("posted"));
            world.ssend(Buf.of(new int[] {round}), 1, 0);
            int[] longer = new int[PAST_CREDIT_INTS];
            longer[0] = round;
            world.send(longer, 1, 0);
            Files.createFile(folder.resolve("sent"));
        }

        private static void receive(Comm world, Path folder, int round) throws IOException, InterruptedException {
            List<int[]> buffers = List.of(new int[1], new int[PAST_CREDIT_INTS]);
            List<Request> receives = new ArrayList<>();
            buffers.forEach(buffer -> receives.add(world.irecv(Buf.of(buffer), 0, 0)));
            Files.createFile(folder.resolve("posted"));
            await(folder.resolve("sent"));
            receives.forEach(Request::await);
            buffers.forEach(buffer -> assertEquals(round, buffer[0]));
        }

        private static void await(Path file) throws InterruptedException {
            while (!Files.exists(file)) {
                Thread.sleep(1);
            }
        }
    }
}
