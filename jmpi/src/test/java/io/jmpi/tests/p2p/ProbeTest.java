package io.jmpi.tests.p2p;

import static io.jmpi.Comm.ANY_SOURCE;
import static io.jmpi.Comm.ANY_TAG;
import static io.jmpi.tests.p2p.Checks.LARGE;
import static io.jmpi.tests.p2p.Checks.SIZES;
import static io.jmpi.tests.p2p.Checks.assertFails;
import static io.jmpi.tests.p2p.Checks.assertStatus;
import static io.jmpi.tests.p2p.Checks.awaitSignal;
import static io.jmpi.tests.p2p.Checks.inThread;
import static io.jmpi.tests.p2p.Checks.pattern;
import static io.jmpi.tests.p2p.Checks.signal;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Message;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.junit.MpiTest;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;

class ProbeTest {
    @MpiTest
    void probeDescribesAMessageAndLeavesIt(Comm world) {
        for (int size : SIZES) {
            long[] sent = new SplittableRandom(size).longs(size / 8).toArray();
            if (world.rank() == 0) {
                world.send(sent, 1, size);
                continue;
            }
            Status status = world.probe(ANY_SOURCE, ANY_TAG);
            assertStatus(0, size, sent.length, status);
            assertEquals(size, status.bytes());
            assertStatus(0, size, sent.length, world.tryProbe(0, size).orElseThrow());
            assertEquals(Optional.empty(), world.tryProbe(0, 1));
            assertEquals(Optional.empty(), world.tryProbe(1, ANY_TAG));
            long[] received = new long[(int) status.count()];
            world.recv(received, status.source(), status.tag());
            assertArrayEquals(sent, received);
        }
    }

    @MpiTest
    void pollingFindsAMessage(Comm world) {
        if (world.rank() == 0) {
            for (int tag = 1; tag <= 2; tag++) {
                awaitSignal(world, 1);
                world.send(new int[] {tag}, 1, tag);
            }
            return;
        }
        assertEquals(Optional.empty(), world.tryProbe(0, ANY_TAG));
        assertEquals(Optional.empty(), world.tryClaim(0, ANY_TAG));
        int[] received = new int[1];
        signal(world, 0);
        assertStatus(0, 1, 1, poll(() -> world.tryProbe(0, ANY_TAG)));
        world.recv(received, 0, 1);
        signal(world, 0);
        assertStatus(0, 2, 1, poll(() -> world.tryClaim(0, ANY_TAG)).recv(Buf.of(received)));
        assertEquals(2, received[0]);
    }

    private static <T> T poll(Supplier<Optional<T>> attempt) {
        return Stream.generate(attempt).flatMap(Optional::stream).findFirst().orElseThrow();
    }

    @MpiTest
    void claimedMessageMatchesNothingElse(Comm world) {
        for (int size : SIZES) {
            if (world.rank() == 0) {
                Request.awaitAll(
                        world.isend(Buf.of(pattern(1, size)), 1, 0),
                        world.isend(Buf.of(pattern(2, size)), 1, 0),
                        world.isend(Buf.of(pattern(3, size)), 1, 0));
                continue;
            }
            Message first = world.claim(ANY_SOURCE, ANY_TAG);
            Message second = world.claim(0, 0);
            assertStatus(0, 0, size, first.status());
            byte[] received = new byte[size];
            world.recv(received, 0, 0);
            assertArrayEquals(pattern(3, size), received);
            assertStatus(0, 0, size, second.irecv(Buf.of(received)).await());
            assertArrayEquals(pattern(2, size), received);
            assertStatus(0, 0, size, first.recv(Buf.of(received)));
            assertArrayEquals(pattern(1, size), received);
            assertFails(ErrorClass.REQUEST, () -> first.recv(Buf.of(received)));
        }
    }

    @MpiTest
    void claimedMessageSurvivesABadBufferAndCanBeTruncated(Comm world) {
        if (world.rank() == 0) {
            world.send(pattern(1, LARGE), 1, 0);
            return;
        }
        Message message = world.claim(0, 0);
        assertFails(
                ErrorClass.BUFFER,
                () -> message.recv(Buf.of(ByteBuffer.allocate(LARGE).asReadOnlyBuffer())));
        byte[] start = new byte[16];
        assertFails(ErrorClass.TRUNCATE, () -> message.recv(Buf.of(start)));
        assertArrayEquals(pattern(1, 16), start);
    }

    @MpiTest
    void threadsClaimEachMessageOnce(Comm world) throws Exception {
        int threads = 4;
        int each = 50;
        if (world.rank() == 0) {
            for (int i = 0; i < threads * each; i++) {
                world.send(pattern(i, 37 * i), 1, i);
            }
            return;
        }
        Set<Integer> tags = ConcurrentHashMap.newKeySet();
        Callable<Boolean> worker = () -> {
            for (int i = 0; i < each; i++) {
                Message message = world.claim(ANY_SOURCE, ANY_TAG);
                byte[] received = new byte[(int) message.status().count()];
                int tag = message.recv(Buf.of(received)).tag();
                assertArrayEquals(pattern(tag, 37 * tag), received);
                tags.add(tag);
            }
            return true;
        };
        for (Future<Boolean> done :
                Stream.generate(() -> inThread(worker)).limit(threads).toList()) {
            done.get();
        }
        assertEquals(threads * each, tags.size());
    }
}
