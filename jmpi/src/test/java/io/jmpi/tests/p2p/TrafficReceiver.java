package io.jmpi.tests.p2p;

import static io.jmpi.Comm.ANY_SOURCE;
import static io.jmpi.Comm.ANY_TAG;

import io.jmpi.Comm;
import io.jmpi.Message;
import io.jmpi.Request;
import io.jmpi.Status;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Receives one lane's messages through random patterns, and checks that each is the one that MPI's order demands.
 *
 * <p>Every pattern matches the earliest message that this rank still misses. Senders follow the same plan, so the
 * earliest missing message of the whole job is always both sent and awaited, and the traffic cannot deadlock.
 */
final class TrafficReceiver {
    private final Comm comm;
    private final SplittableRandom random;
    private final boolean ownsAllTags;
    private final Deque<TrafficPlan.Item> missing;

    TrafficReceiver(Comm comm, SplittableRandom random, boolean ownsAllTags, List<TrafficPlan.Item> items) {
        this.comm = comm;
        this.random = random;
        this.ownsAllTags = ownsAllTags;
        this.missing = new ArrayDeque<>(items);
    }

    void receiveAll() {
        while (!missing.isEmpty()) {
            switch (random.nextInt(4)) {
                case 0 -> receiveClaimed();
                case 1 -> receiveFromAnyone();
                default -> receiveBatch(Math.min(missing.size(), random.nextInt(1, 6)));
            }
        }
    }

    private int tagFor(TrafficPlan.Item item) {
        return ownsAllTags && random.nextBoolean() ? ANY_TAG : item.tag();
    }

    private void receiveClaimed() {
        int tag = tagFor(missing.element());
        Message message = comm.claim(ANY_SOURCE, tag);
        TrafficBuffer buffer =
                TrafficBuffer.allocate(comm, random, (int) message.status().bytes());
        Status status = message.recv(buffer.buf());
        check(takeFirst(status.source(), tag), status, buffer);
    }

    private void receiveFromAnyone() {
        int tag = tagFor(missing.element());
        TrafficBuffer buffer = TrafficBuffer.allocate(comm, random, largestCandidate(tag));
        Status status = comm.recv(buffer.buf(), ANY_SOURCE, tag);
        check(takeFirst(status.source(), tag), status, buffer);
    }

    private void receiveBatch(int count) {
        TrafficPlan.Item[] items = new TrafficPlan.Item[count];
        TrafficBuffer[] buffers = new TrafficBuffer[count];
        Request[] requests = new Request[count];
        for (int i = 0; i < count; i++) {
            items[i] = missing.remove();
            buffers[i] = TrafficBuffer.allocate(comm, random, items[i].bytes());
            requests[i] = comm.irecv(buffers[i].buf(), items[i].source(), tagFor(items[i]));
        }
        for (int i = Request.awaitAny(requests); i >= 0; i = Request.awaitAny(requests)) {
            check(items[i], requests[i].await(), buffers[i]);
        }
    }

    /** Only each sender's first match can arrive. */
    private int largestCandidate(int tag) {
        BitSet sources = new BitSet();
        int largest = 0;
        for (Iterator<TrafficPlan.Item> items = missing.iterator();
                items.hasNext() && sources.cardinality() < comm.size(); ) {
            TrafficPlan.Item item = items.next();
            if ((tag == ANY_TAG || tag == item.tag()) && !sources.get(item.source())) {
                sources.set(item.source());
                largest = Math.max(largest, item.bytes());
            }
        }
        return largest;
    }

    private TrafficPlan.Item takeFirst(int source, int tag) {
        for (Iterator<TrafficPlan.Item> items = missing.iterator(); items.hasNext(); ) {
            TrafficPlan.Item item = items.next();
            if (item.source() == source && (tag == ANY_TAG || tag == item.tag())) {
                items.remove();
                return item;
            }
        }
        throw new AssertionError("rank " + comm.rank() + " got an extra message from " + source + " for tag " + tag);
    }

    private static void check(TrafficPlan.Item item, Status status, TrafficBuffer buffer) {
        if (status.source() != item.source() || status.tag() != item.tag() || status.bytes() != item.bytes()) {
            throw new AssertionError("expected " + item + " but got " + status);
        }
        int wrong = item.mismatch(buffer.memory());
        if (wrong >= 0) {
            throw new AssertionError(item + " is wrong at byte " + wrong + " of " + buffer.memory());
        }
        buffer.release();
    }
}
