package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.p2p.RandomTraffic;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Random traffic survives the resets of its connections. Over libfabric it may instead fail, long before any time-out, and name one. */
@Tag("process")
class RandomResetTest {
    private static final long SEED = Long.getLong("jmpitest.seed", 1);
    private static final int RANKS = 8;
    private static final int MESSAGES = 300;

    static Stream<Arguments> runs() {
        return LongStream.range(SEED, SEED + (Requires.ALL ? 10 : 1))
                .boxed()
                .flatMap(seed -> Stream.of(Transport.OWN_TCP, Transport.TCP, Transport.TCP_LIBFABRIC2)
                        .map(transport -> Arguments.of(transport, seed)));
    }

    @ParameterizedTest
    @MethodSource("runs")
    void survivesOrFailsPromptly(Transport transport, long seed) {
        Command job = Job.of(RandomTraffic.class, RANKS)
                .transport(transport)
                .setting("jmpi.peer-timeout", "1000")
                .setting("jmpi.fabric.connect-timeout", "1000")
                .args(seed, MESSAGES, 4 << 20)
                .command()
                .prefix(Checkout.plainJvm("-cp", Job.testClassPath(), Resetter.class.getName(), Long.toString(seed)));
        Outcome outcome = OwnNetwork.around(job).timeout(Duration.ofMinutes(2)).run();
        assertTrue(outcome.stdout().contains("reset a connection"), outcome::toString);
        if (outcome.exitCode() == 0 || transport == Transport.OWN_TCP) {
            outcome.assertSuccess();
            assertTrue(outcome.stdout().contains("checked " + RANKS * MESSAGES + " messages"), outcome::toString);
        } else {
            assertTrue(outcome.stderr().matches("(?s).*from .* to .*: the connection broke.*"), outcome::toString);
            assertFalse(outcome.stderr().contains("Caused by: java.lang.AssertionError"), outcome::toString);
        }
        IO.println(transport + ", seed " + seed + ": exit code " + outcome.exitCode() + " after "
                + outcome.stdout().lines().filter("reset a connection"::equals).count() + " resets");
    }

    /** Takes a seed and a command, and resets the command's connections, one at a time. */
    static final class Resetter {
        private Resetter() {}

        static void main(String[] args) throws IOException, InterruptedException {
            Random random = new Random(Long.parseLong(args[0]));
            Process job = new ProcessBuilder(List.of(args).subList(1, args.length))
                    .inheritIO()
                    .start();
            // A few, since a hang that only a further reset ends would go unseen.
            int resets = 1 + random.nextInt(12);
            while (resets > 0 && !job.waitFor(random.nextInt(200), TimeUnit.MILLISECONDS)) {
                List<List<String>> connections = OwnNetwork.connections();
                if (!connections.isEmpty()
                        && OwnNetwork.reset(connections.get(random.nextInt(connections.size()))) > 0) {
                    IO.println("reset a connection");
                    resets--;
                }
            }
            System.exit(job.waitFor());
        }
    }
}
