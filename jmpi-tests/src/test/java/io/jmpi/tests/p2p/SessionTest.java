package io.jmpi.tests.p2p;

import static io.jmpi.Comm.ANY_SOURCE;
import static io.jmpi.tests.p2p.Checks.LARGE;
import static io.jmpi.tests.p2p.Checks.pattern;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiSession;
import io.jmpi.PersistentRequest;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** How ranks leave a job. */
@Tag("process")
class SessionTest {
    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP", "SOCKETS"})
    void closingWhileAnExceptionUnwindsDoesNotHang(Transport transport) {
        Outcome outcome = Job.of(Unwinding.class, 2).transport(transport).run().assertFailure();
        assertTrue(outcome.stderr().contains("the original failure"), outcome::toString);
    }

    static final class Unwinding {
        private Unwinding() {}

        static void main() {
            try (MpiSession session = Mpi.init();
                    Comm comm = session.world().dup();
                    PersistentRequest receive = comm.persistent().recv(Buf.of(new int[1]), ANY_SOURCE, 1)) {
                if (comm.rank() == 1) {
                    receive.start();
                    comm.isend(Buf.of(new byte[LARGE]), 0, 2);
                    throw new IllegalStateException("the original failure");
                }
                comm.barrier();
            }
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP", "SOCKETS"})
    void completedSendsArriveAfterTheSenderHasLeft(Transport transport) {
        Outcome outcome =
                Job.of(EarlyLeaver.class, 2).transport(transport).run().assertSuccess();
        assertEquals("received all\n", outcome.stdout());
    }

    static final class EarlyLeaver {
        private EarlyLeaver() {}

        static void main() {
            Mpi.run(world -> {
                byte[] received = new byte[2000];
                if (world.rank() == 1) {
                    Thread.sleep(500);
                }
                for (int i = 0; i < 20; i++) {
                    if (world.rank() == 0) {
                        world.send(pattern(i, received.length), 1, 0);
                    } else {
                        world.recv(received, 0, 0);
                        assertArrayEquals(pattern(i, received.length), received);
                    }
                }
                if (world.rank() == 1) {
                    IO.println("received all");
                }
            });
        }
    }
}
