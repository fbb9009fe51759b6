package io.jmpi.core.operation;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A rank's {@link CallLog}s. Ranks compare them with their <em>neighbours</em>, the ranks before and after them in each
 * communicator: if all neighbours agree, all ranks do. Of a communicator that has been collected, only a share in its
 * neighbours' totals stays, so programs can make any number of them.
 */
public final class CallLogs {
    private final Map<Integer, Entry> byId = new LinkedHashMap<>();
    private final ReferenceQueue<Context> collected = new ReferenceQueue<>();
    /** By the neighbour's rank in the world. */
    private final Map<Integer, long[]> retired = new HashMap<>();

    private static final class Entry extends WeakReference<Context> {
        final int id;
        final CallLog log = new CallLog();
        final int[] neighbours;

        Entry(Context context, ReferenceQueue<Context> queue) {
            super(context, queue);
            id = context.id;
            neighbours = neighboursIn(context);
            for (int i = 0; i < neighbours.length; i++) {
                neighbours[i] = context.peerOf(neighbours[i]);
            }
        }

        void addTo(Map<Integer, long[]> totals) {
            for (int peer : neighbours) {
                totals.putIfAbsent(peer, new long[CallLog.TOTALS]);
                log.addTo(totals.get(peer));
            }
        }
    }

    /** As ranks of the communicator. */
    public static int[] neighboursIn(Context context) {
        int rank = context.rank();
        if (rank > 0 && rank + 1 < context.size()) {
            return new int[] {rank - 1, rank + 1};
        }
        return context.size() == 1 ? new int[0] : new int[] {rank == 0 ? 1 : rank - 1};
    }

    synchronized CallLog of(Context context) {
        for (Reference<? extends Context> gone; (gone = collected.poll()) != null; ) {
            Entry entry = (Entry) gone;
            byId.remove(entry.id);
            entry.addTo(retired);
        }
        Entry entry = byId.get(context.id);
        if (entry == null) {
            entry = new Entry(context, collected);
            byId.put(context.id, entry);
        }
        return entry.log;
    }

    /** Null if the communicator is not made yet, or has been collected. */
    public synchronized @Nullable Context find(long id) {
        Entry entry = byId.get((int) id);
        return entry == null ? null : entry.get();
    }

    public synchronized List<Context> all() {
        return firstAndLast(byId.size());
    }

    /** The first communicator, which is the world, and some of the last. */
    public synchronized List<Context> firstAndLast(int last) {
        List<Context> chosen = new ArrayList<>();
        int left = byId.size();
        for (Entry entry : byId.values()) {
            Context context = entry.get();
            if ((left-- <= last || chosen.isEmpty()) && context != null) {
                chosen.add(context);
            }
        }
        return chosen;
    }

    /** For each neighbour in any communicator, by its rank in the world: the totals of those that it is a neighbour in. */
    public synchronized Map<Integer, long[]> totals() {
        Map<Integer, long[]> totals = new HashMap<>();
        for (var each : retired.entrySet()) {
            totals.put(each.getKey(), each.getValue().clone());
        }
        for (Entry entry : byId.values()) {
            entry.addTo(totals);
        }
        return totals;
    }
}
