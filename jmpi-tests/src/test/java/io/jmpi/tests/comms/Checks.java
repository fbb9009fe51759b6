package io.jmpi.tests.comms;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.MpiException;
import io.jmpi.Operations;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import java.util.Arrays;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** What the communicator tests share. */
final class Checks {
    /** Ints in a message that every transport sends only once its receive is posted. */
    static final int LARGE = 300_007;

    private Checks() {}

    static int[] pattern(long seed, int length) {
        return new SplittableRandom(seed).ints(length).toArray();
    }

    static void assertFails(ErrorClass expected, String words, Executable call) {
        MpiException failure = assertThrows(MpiException.class, call);
        assertEquals(expected, failure.errorClass(), failure::toString);
        assertTrue(failure.getMessage().contains(words), failure::toString);
    }

    /** Who is in a communicator, found by messages and not by its group. */
    static int[] members(Comm comm, Comm world) {
        return comm.allgathered(Buf.of(new int[] {world.rank()})).array();
    }

    static int[] ranksIn(Comm world, Group group) {
        return group.translate(IntStream.range(0, group.size()).toArray(), world.group());
    }

    /** Runs a call blocking, non-blocking and twice persistent. {@code out} is filled with -1 before each. */
    static void inAllModes(
            Comm comm, int[] out, Runnable blocking, Function<Operations<?>, Request> request, Runnable check) {
        inAllModes(comm, () -> Arrays.fill(out, -1), blocking, request, check);
    }

    static void inAllModes(
            Comm comm, Runnable fill, Runnable blocking, Function<Operations<?>, Request> request, Runnable check) {
        fill.run();
        blocking.run();
        check.run();
        fill.run();
        request.apply(comm.nonblocking()).await();
        check.run();
        try (PersistentRequest persistent = (PersistentRequest) request.apply(comm.persistent())) {
            for (int start = 0; start < 2; start++) {
                fill.run();
                persistent.start();
                persistent.await();
                check.run();
            }
        }
    }
}
