package io.jmpi.tests.p2p;

import io.jmpi.Comm;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The messages of one lane of {@link RandomTraffic}. Every rank derives the same sequence from the seed, so a receiver
 * knows what must arrive, and in which order.
 */
final class TrafficPlan {
    static final int TAGS_PER_LANE = 4;

    /** One message. Its bytes follow from its id. */
    record Item(long id, int source, int dest, int tag, int bytes) {
        void fill(MemorySegment data) {
            SplittableRandom random = new SplittableRandom(id);
            int at = 0;
            for (; at + 8 <= bytes; at += 8) {
                data.set(ValueLayout.JAVA_LONG_UNALIGNED, at, random.nextLong());
            }
            for (; at < bytes; at++) {
                data.set(ValueLayout.JAVA_BYTE, at, (byte) random.nextInt());
            }
        }

        /** The offset of the first wrong word or byte, or -1. */
        int mismatch(MemorySegment data) {
            SplittableRandom random = new SplittableRandom(id);
            int at = 0;
            for (; at + 8 <= bytes; at += 8) {
                if (data.get(ValueLayout.JAVA_LONG_UNALIGNED, at) != random.nextLong()) {
                    return at;
                }
            }
            for (; at < bytes; at++) {
                if (data.get(ValueLayout.JAVA_BYTE, at) != (byte) random.nextInt()) {
                    return at;
                }
            }
            return -1;
        }
    }

    final List<Item> outgoing = new ArrayList<>();
    final List<Item> incoming = new ArrayList<>();

    /** Each rank sends {@code messages} messages. In lane 0, rank 0's first has the largest size, and its second none. */
    TrafficPlan(long seed, int lane, Comm comm, int messages, int largest) {
        SplittableRandom random = new SplittableRandom(31 * seed + lane);
        for (int i = 0; i < messages; i++) {
            for (int source = 0; source < comm.size(); source++) {
                boolean extreme = lane == 0 && source == 0 && i < 2;
                Item item = new Item(
                        random.nextLong(),
                        source,
                        extreme ? comm.size() - 1 : random.nextInt(comm.size()),
                        lane * TAGS_PER_LANE + random.nextInt(TAGS_PER_LANE),
                        extreme ? (1 - i) * largest : size(random, largest));
                if (item.source() == comm.rank()) {
                    outgoing.add(item);
                }
                if (item.dest() == comm.rank()) {
                    incoming.add(item);
                }
            }
        }
    }

    /** Every order of magnitude occurs, the small ones more often. */
    private static int size(SplittableRandom random, int largest) {
        return (int) Math.pow(largest + 1.0, random.nextDouble() * Math.sqrt(Math.sqrt(random.nextDouble()))) - 1;
    }
}
