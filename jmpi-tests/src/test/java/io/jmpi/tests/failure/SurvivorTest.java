package io.jmpi.tests.failure;

import static io.jmpi.tests.failure.SurvivorOnThreadsTest.poll;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Transport;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a rank notices by itself of a peer that has died, finished, or only gone quiet. */
@Tag("process")
class SurvivorTest {
    /** The shell outlives rank 1, so the launcher sees nothing of its death. */
    @ParameterizedTest
    @CsvSource({"SHM, test", "OWN_TCP, recv", "TCP, recv"})
    void aDeathThatTheLauncherMissesIsAnError(Transport transport, String call) {
        Outcome outcome = Command.jmpiexec("-n", "2", "sh", "-c", "\"$@\"; test $PMI_RANK = 0 || sleep 100", "sh")
                .append(Checkout.plainJvm(
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        Job.wholeClassPath(),
                        Dies.class.getName(),
                        call))
                .transport(transport)
                .timeout(Duration.ofSeconds(40))
                .run()
                .assertFailure();
        assertTrue(outcome.stderr().contains("lost rank 1 of the world"), outcome::toString);
        IO.print(transport + ": " + outcome.stdout());
    }

    @Test
    void aRankThatFinishesWithoutAWordIsMissed() {
        Job.of(Silent.class, 2)
                .transport(Transport.TCP)
                .command()
                .timeout(Duration.ofSeconds(40))
                .run()
                .assertSuccess();
    }

    @Test
    void ranksThatComputeOrBlockKeepAnswering() {
        Job.of(Slow.class, 2)
                .transport(Transport.TCP)
                .setting("jmpi.peer-timeout", "2")
                .run()
                .assertSuccess();
    }

    static final class Dies {
        private Dies() {}

        static void main(String[] args) {
            Mpi.run(world -> {
                world.barrier();
                if (world.rank() == 1) {
                    Thread.sleep(200);
                    Runtime.getRuntime().halt(9);
                }
                long start = System.nanoTime();
                try {
                    Request receive = world.irecv(Buf.of(new int[1]), 1, 0);
                    if (args[0].equals("test")) {
                        poll(receive);
                    }
                    receive.await();
                } finally {
                    IO.println("noticed after " + ((System.nanoTime() - start) / 1_000_000 - 200) + " ms");
                }
            });
        }
    }

    static final class Silent {
        private Silent() {}

        static void main() {
            Mpi.run(world -> {
                if (world.rank() == 0) {
                    MpiException error = assertThrows(MpiException.class, () -> world.recv(new int[1], 1, 0));
                    assertTrue(error.toString().contains("already finished"), error::toString);
                }
            });
        }
    }

    static final class Slow {
        private Slow() {}

        static void main() {
            Mpi.run(world -> {
                world.barrier();
                if (world.rank() == 1) {
                    Thread.sleep(3000);
                }
                assertEquals(2, world.allreduce(1, Op.SUM));
            });
        }
    }
}
