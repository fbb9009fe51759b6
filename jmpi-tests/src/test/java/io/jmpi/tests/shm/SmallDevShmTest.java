package io.jmpi.tests.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Jobs in a mount namespace with a /dev/shm of their own, as in a container. */
@Tag("process")
class SmallDevShmTest {
    /** Runs the job, and then lists what it left behind. */
    private static Outcome runIn(String size, int ranks) {
        String unshare = Requires.program("unshare");
        String mount = "mount -t tmpfs -o size=" + size + " tmpfs /dev/shm";
        Requires.that(Command.of(unshare, "-rm", "sh", "-c", mount).run().exitCode() == 0, "mount namespaces");
        return Job.of(AllPairs.class, ranks)
                .transport(Transport.SHM)
                .setting("jmpi.shm.directory", "/dev/shm")
                .setting("jmpi.shm.single-copy", "off")
                .command()
                .prefix(unshare, "-rm", "sh", "-c", mount + " && \"$@\"; code=$?; ls -A /dev/shm; exit $code", "sh")
                .run();
    }

    @Test
    void sixteenRanksFitSixtyFourMegabytes() {
        assertEquals("16 ranks\n", runIn("64m", 16).assertSuccess().stdout());
    }

    @Test
    void tooLittleSpaceIsAClearError() {
        Outcome outcome = runIn("64k", 2).assertFailure();
        assertTrue(
                outcome.stderr().contains("/dev/shm") && outcome.stderr().contains("jmpi.shm.directory"),
                outcome::toString);
        assertEquals("", outcome.stdout());
    }

    /** Every pair exchanges enough to go round its rings. */
    static final class AllPairs {
        private AllPairs() {}

        static void main() {
            Mpi.run(world -> {
                int[] outgoing = new int[150_000];
                int[] incoming = new int[outgoing.length];
                for (int distance = 1; distance < world.size(); distance++) {
                    int source = (world.rank() + world.size() - distance) % world.size();
                    Arrays.fill(outgoing, world.rank());
                    world.sendrecv(
                            Buf.of(outgoing), (world.rank() + distance) % world.size(), 0, Buf.of(incoming), source, 0);
                    Arrays.fill(outgoing, source);
                    assertEquals(-1, Arrays.mismatch(outgoing, incoming));
                }
                int finished = world.allreduce(1, Op.SUM);
                if (world.rank() == 0) {
                    IO.println(finished + " ranks");
                }
            });
        }
    }
}
