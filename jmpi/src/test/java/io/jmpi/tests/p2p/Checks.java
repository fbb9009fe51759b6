package io.jmpi.tests.p2p;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Status;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.function.Executable;

/** What the point-to-point tests share. */
final class Checks {
    /** Bytes of a message that every transport sends only once its receive is posted. */
    static final int LARGE = (1 << 20) + 24;

    /** Bytes of a message in one frame, of one in several pieces, and of a large one. */
    static final List<Integer> SIZES = List.of(24, 40_008, LARGE);

    private static final int SIGNAL_TAG = 31_000;

    private Checks() {}

    /** Bytes that differ for each seed, and at each place. */
    static byte[] pattern(long seed, int length) {
        byte[] bytes = new byte[length];
        new SplittableRandom(seed).nextBytes(bytes);
        return bytes;
    }

    static void assertStatus(int source, int tag, long count, Status status) {
        assertEquals(source, status.source(), "source");
        assertEquals(tag, status.tag(), "tag");
        assertEquals(count, status.count(), "count");
        assertFalse(status.cancelled(), "cancelled");
    }

    /** Asserts an exception of the class, whose message names all the values. */
    static MpiException assertFails(ErrorClass expected, Executable call, Object... values) {
        MpiException failure = assertThrows(MpiException.class, call);
        assertEquals(expected, failure.errorClass(), failure::toString);
        for (Object value : values) {
            assertTrue(failure.getMessage().contains(value.toString()), () -> failure + " does not name " + value);
        }
        return failure;
    }

    /** Lets the peer pass its {@link #awaitSignal}. */
    static void signal(Comm comm, int peer) {
        comm.send(new byte[0], peer, SIGNAL_TAG);
    }

    static void awaitSignal(Comm comm, int peer) {
        comm.recv(new byte[0], peer, SIGNAL_TAG);
    }

    /** Starts the work on a new thread. */
    static <T> Future<T> inThread(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        Thread.ofPlatform().daemon().start(task);
        return task;
    }
}
