package io.jmpi.tune.simulation;

import java.util.ArrayList;
import java.util.List;

/** A priority queue whose entries can move. Equal keys leave in the order in which they were put. */
final class Heap<E extends Heap.Entry> {
    /** Is in at most one heap. */
    abstract static class Entry {
        double key;
        long order;
        int place = -1;
    }

    private final List<E> entries = new ArrayList<>();
    private long puts;

    boolean isEmpty() {
        return entries.isEmpty();
    }

    double leastKey() {
        return entries.getFirst().key;
    }

    /** Adds the entry, or moves it if it is here. */
    void put(E entry, double key) {
        entry.key = key;
        entry.order = puts++;
        if (entry.place < 0) {
            entry.place = entries.size();
            entries.add(entry);
        }
        settle(entry, entry.place);
    }

    E take() {
        E first = entries.getFirst();
        E last = entries.removeLast();
        if (!entries.isEmpty()) {
            settle(last, 0);
        }
        first.place = -1;
        return first;
    }

    void clear() {
        for (E entry : entries) {
            entry.place = -1;
        }
        entries.clear();
    }

    private void settle(E entry, int start) {
        int place = start;
        while (place > 0 && before(entry, entries.get((place - 1) / 2))) {
            set(place, entries.get((place - 1) / 2));
            place = (place - 1) / 2;
        }
        for (int child = 2 * place + 1; child < entries.size(); child = 2 * place + 1) {
            if (child + 1 < entries.size() && before(entries.get(child + 1), entries.get(child))) {
                child++;
            }
            if (!before(entries.get(child), entry)) {
                break;
            }
            set(place, entries.get(child));
            place = child;
        }
        set(place, entry);
    }

    private void set(int place, E entry) {
        entries.set(place, entry);
        entry.place = place;
    }

    private static boolean before(Entry one, Entry other) {
        return one.key < other.key || (one.key == other.key && one.order < other.order);
    }
}
