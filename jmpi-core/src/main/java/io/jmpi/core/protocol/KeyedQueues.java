package io.jmpi.core.protocol;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * First-in, first-out queues of transfers, one for each pair of a key and a peer. The links live in the transfers, so
 * nothing is allocated, and finding a queue takes the same time however many entries wait in others. A bucket chains the
 * queues' heads by {@code nextKey}. A queue is linked by {@code next} and {@code previous}; its head's previous is its last.
 */
@SuppressWarnings({"unchecked", "ReferenceEquality"}) // only Ts are added; entries are compared by identity
final class KeyedQueues<T extends Transfer> {
    private @Nullable Transfer[] buckets = new Transfer[64];
    private int queues;

    boolean isEmpty() {
        return queues == 0;
    }

    private int bucketOf(long key, int peer) {
        return (int) (((key + ((long) peer << 20)) * 0x9E37_79B9_7F4A_7C15L) >>> 36) & (buckets.length - 1);
    }

    @Nullable
    T first(long key, int peer) {
        Transfer head = buckets[bucketOf(key, peer)];
        while (head != null && (head.key != key || head.peer != peer)) {
            head = head.nextKey;
        }
        return (T) head;
    }

    /** The entry's peer must not change while it is queued. */
    void add(long key, T entry) {
        assert entry.previous == null : "an entry is in one queue at most";
        entry.key = key;
        Transfer head = first(key, entry.peer);
        if (head != null) {
            append(head, entry);
            return;
        }
        entry.previous = entry;
        link(entry);
        if (++queues > buckets.length / 2) {
            grow();
        }
    }

    private static void append(Transfer head, Transfer entry) {
        Transfer last = Objects.requireNonNull(head.previous);
        last.next = entry;
        entry.previous = last;
        head.previous = entry;
    }

    private void link(Transfer head) {
        int bucket = bucketOf(head.key, head.peer);
        head.nextKey = buckets[bucket];
        buckets[bucket] = head;
    }

    private void grow() {
        @Nullable Transfer[] old = buckets;
        buckets = new Transfer[old.length * 4];
        for (Transfer head : old) {
            while (head != null) {
                Transfer following = head.nextKey;
                link(head);
                head = following;
            }
        }
    }

    /** Removes an entry that {@link #first} returned. */
    void removeFirst(T head) {
        Transfer successor = head.next;
        if (successor == null) {
            queues--;
            successor = head.nextKey;
        } else {
            successor.nextKey = head.nextKey;
            successor.previous = head.previous;
        }
        int bucket = bucketOf(head.key, head.peer);
        Transfer before = buckets[bucket];
        if (before == head) {
            buckets[bucket] = successor;
        } else {
            while (before != null && before.nextKey != head) {
                before = before.nextKey;
            }
            if (before != null) {
                before.nextKey = successor;
            }
        }
        head.next = null;
        head.nextKey = null;
        head.previous = null;
    }

    /** Removes the entry from anywhere in its queue, and tells whether it was there. */
    boolean remove(T entry) {
        Transfer before = entry.previous;
        T head = before == null ? null : first(entry.key, entry.peer);
        if (before == null || head == null) {
            return false;
        }
        if (head == entry) {
            removeFirst(entry);
            return true;
        }
        before.next = entry.next;
        (entry.next == null ? head : entry.next).previous = before;
        entry.next = null;
        entry.previous = null;
        return true;
    }

    List<T> snapshot() {
        List<T> all = new ArrayList<>();
        for (Transfer head : buckets) {
            for (; head != null; head = head.nextKey) {
                for (Transfer entry = head; entry != null; entry = entry.next) {
                    all.add((T) entry);
                }
            }
        }
        return all;
    }
}
