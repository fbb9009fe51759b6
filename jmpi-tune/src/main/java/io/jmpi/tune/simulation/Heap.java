package io.jmpi.tune.simulation;

import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A priority queue whose entries can move. Equal keys leave in the order in which they were put. */
final class Heap<E extends Heap.Entry> {
    /** Is in at most one heap. */
    abstract static class Entry {
        int place = -1;
    }

    // Side by side, so that comparing touches no entry.
    private @Nullable Entry[] entries = new Entry[16];
    private double[] keys = new double[16];
    private long[] orders = new long[16];
    private int size;
    private long puts;

    boolean isEmpty() {
        return size == 0;
    }

    double leastKey() {
        return keys[0];
    }

    /** Adds the entry, or moves it if it is here. */
    void put(E entry, double key) {
        if (entry.place < 0) {
            if (size == entries.length) {
                entries = Arrays.copyOf(entries, 2 * size);
                keys = Arrays.copyOf(keys, 2 * size);
                orders = Arrays.copyOf(orders, 2 * size);
            }
            entry.place = size++;
        }
        settle(entry, key, puts++, entry.place);
    }

    @SuppressWarnings("unchecked") // only an E is put
    E take() {
        Entry first = at(0);
        Entry last = at(--size);
        entries[size] = null;
        if (size > 0) {
            settle(last, keys[size], orders[size], 0);
        }
        first.place = -1;
        return (E) first;
    }

    void clear() {
        for (; size > 0; size--) {
            at(size - 1).place = -1;
            entries[size - 1] = null;
        }
    }

    private void settle(Entry entry, double key, long order, int start) {
        int place = start;
        for (int parent = (place - 1) / 2; place > 0 && !isBefore(parent, key, order); parent = (place - 1) / 2) {
            set(place, at(parent), keys[parent], orders[parent]);
            place = parent;
        }
        for (int child = 2 * place + 1; child < size; child = 2 * place + 1) {
            if (child + 1 < size && isBefore(child + 1, keys[child], orders[child])) {
                child++;
            }
            if (!isBefore(child, key, order)) {
                break;
            }
            set(place, at(child), keys[child], orders[child]);
            place = child;
        }
        set(place, entry, key, order);
    }

    private Entry at(int place) {
        return Objects.requireNonNull(entries[place]);
    }

    private void set(int place, Entry entry, double key, long order) {
        entries[place] = entry;
        keys[place] = key;
        orders[place] = order;
        entry.place = place;
    }

    private boolean isBefore(int place, double key, long order) {
        return keys[place] < key || (keys[place] == key && orders[place] < order);
    }
}
