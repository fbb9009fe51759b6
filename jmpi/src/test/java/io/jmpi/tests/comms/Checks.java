package io.jmpi.tests.comms;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Group;
import io.jmpi.Operations;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import java.util.Arrays;
import java.util.function.Function;
import java.util.stream.IntStream;

/** What the communicator tests share. */
final class Checks {
    private Checks() {}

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
