package io.jmpi.tests.check;

import static io.jmpi.tests.check.CheckTest.ON;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Transport;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The checks on ranks that are processes. */
@Timeout(60)
@Tag("process")
class CheckProcessesTest {
    @Test
    void processes() {
        assertJobFinds(Transport.SHM, "root", "collectives differ in root");
        for (Transport transport : List.of(Transport.OWN_TCP, Transport.TCP)) {
            assertJobFinds(transport, "lose", "never received: 3 int from rank 0 to rank 1 with tag 9");
        }
    }

    private static void assertJobFinds(Transport transport, String mistake, String words) {
        Outcome outcome = Job.of(Program.class, 2)
                .transport(transport)
                .settings(ON)
                .args(mistake)
                .run()
                .assertFailure();
        assertTrue(outcome.stderr().contains(words), outcome::toString);
    }

    static final class Program {
        private Program() {}

        static void main(String[] args) {
            Mpi.run(world -> {
                if (args[0].equals("root")) {
                    world.bcast(Buf.of(new int[1]), world.rank());
                } else if (world.rank() == 0) {
                    world.send(Buf.of(new int[3]), 1, 9);
                }
            });
        }
    }
}
