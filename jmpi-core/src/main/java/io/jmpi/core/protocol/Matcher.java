package io.jmpi.core.protocol;

import io.jmpi.Comm;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Pairs messages with receives in MPI's order. A message finds its receive in constant time, wildcards included. A
 * receive with a wildcard scans the oldest unmatched messages, and then turns to an index.
 */
final class Matcher {
    private static final int LONGEST_SCAN = 256;

    private final KeyedQueues<Receive> posted = new KeyedQueues<>();
    private final KeyedQueues<Arrival> unexpected = new KeyedQueues<>();
    final long largeBytes;
    private long nextSequence;

    /** Without those that are standing. */
    int postedCount;

    int standingCount;
    private int postedWildcards;
    private int postedLarge;
    /** The oldest unmatched message. The others follow by {@code newer}. */
    @Nullable
    Arrival oldest;

    private @Nullable Arrival newest;
    /** Dropped when no message waits, so each is indexed once at most. */
    private @Nullable ArrivalIndex index;

    /** Receives above {@code largeBytes} may meet a rendezvous. */
    Matcher(long largeBytes) {
        this.largeBytes = largeBytes;
    }

    boolean hasLargePosted() {
        return postedLarge > 0;
    }

    boolean isLarge(Receive receive) {
        return receive.bytes > largeBytes;
    }

    List<Receive> postedReceives() {
        return posted.snapshot();
    }

    void post(Receive receive) {
        receive.sequence = nextSequence++;
        posted.add(receive.envelope, receive);
        count(receive, 1);
    }

    boolean unpost(Receive receive) {
        boolean wasPosted = posted.remove(receive);
        if (wasPosted) {
            count(receive, -1);
        }
        return wasPosted;
    }

    private void count(Receive receive, int change) {
        if (receive.standing) {
            standingCount += change;
            return;
        }
        postedCount += change;
        if (receive.peer == Comm.ANY_SOURCE || (int) receive.envelope == Comm.ANY_TAG) {
            postedWildcards += change;
        }
        if (receive.bytes > largeBytes) {
            postedLarge += change;
        }
    }

    private static boolean isWildcard(long envelope, int peer) {
        return peer == Comm.ANY_SOURCE || (int) envelope == Comm.ANY_TAG;
    }

    /** Whether a posted receive may be due the peer's next such message. */
    boolean mayPrecede(long envelope, int peer) {
        return postedWildcards > 0 || posted.first(envelope, peer) != null;
    }

    /** Whether the receive is posted, and no other could get the next message with its envelope and source. */
    boolean isNext(Receive receive) {
        return postedWildcards == 0 && receive.previous != null && receive.previous.next == null;
    }

    void removeNext(Receive receive) {
        posted.removeFirst(receive);
        count(receive, -1);
    }

    /** Removes and returns the oldest receive that matches a message. */
    @Nullable
    Receive takeReceive(long envelope, int peer) {
        Receive receive = posted.first(envelope, peer);
        if (postedWildcards > 0 || (receive == null && standingCount > 0)) {
            receive = oldestWithWildcards(receive, envelope, peer);
        }
        if (receive != null) {
            removeNext(receive);
        }
        return receive;
    }

    private @Nullable Receive oldestWithWildcards(@Nullable Receive exact, long envelope, int peer) {
        Receive receive = older(exact, posted.first(envelope, Comm.ANY_SOURCE));
        receive = older(receive, posted.first(Envelopes.withAnyTag(envelope), peer));
        return older(receive, posted.first(Envelopes.withAnyTag(envelope), Comm.ANY_SOURCE));
    }

    private static @Nullable Receive older(@Nullable Receive a, @Nullable Receive b) {
        return a == null || (b != null && b.sequence < a.sequence) ? b : a;
    }

    void keep(Arrival arrival) {
        unexpected.add(arrival.envelope, arrival);
        arrival.older = newest;
        if (newest == null) {
            oldest = arrival;
        } else {
            newest.newer = arrival;
        }
        newest = arrival;
        if (index != null) {
            index.add(arrival);
        }
    }

    /** The oldest unmatched message that fits the pattern. */
    @Nullable
    Arrival findArrival(long pattern, int peer) {
        Arrival arrival = oldest;
        if (arrival != null && !isWildcard(pattern, peer)) {
            return unexpected.first(pattern, peer);
        }
        for (int left = LONGEST_SCAN; arrival != null && !fits(arrival, pattern, peer); arrival = arrival.newer) {
            if (index != null || --left == 0) {
                return index().oldestFitting(pattern, peer);
            }
        }
        return arrival;
    }

    private ArrivalIndex index() {
        if (index == null) {
            index = new ArrivalIndex();
            for (Arrival arrival = oldest; arrival != null; arrival = arrival.newer) {
                index.add(arrival);
            }
        }
        return index;
    }

    static boolean fits(Arrival arrival, long pattern, int peer) {
        return (peer == Comm.ANY_SOURCE || peer == arrival.peer)
                && (pattern == arrival.envelope || pattern == Envelopes.withAnyTag(arrival.envelope));
    }

    @Nullable
    Arrival findAnnounced(int peer, long messageId) {
        return oldest == null ? null : index().announced(peer, messageId);
    }

    void remove(Arrival arrival) {

        unexpected.remove(arrival);
        if (arrival.older == null) {
            oldest = arrival.newer;
        } else {
            arrival.older.newer = arrival.newer;
        }
        if (arrival.newer == null) {
            newest = arrival.older;
        } else {
            arrival.newer.older = arrival.older;
        }
        arrival.older = null;
        arrival.newer = null;
        if (index != null) {
            index.remove(arrival);
            index = oldest == null ? null : index;
        }
    }
}
