package io.jmpi.core.protocol;

import io.jmpi.core.transport.Transport;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.SequencedSet;

/**
 * Takes in the messages that were announced only for lack of credit, while the {@link Budget} lasts, so that their senders need not
 * wait for the match. Such a message is cleared as if it were matched, and its loan is repaid when it is.
 */
final class Loans {
    private final Protocol protocol;
    private final Budget budget;

    /** The messages, unmatched or claimed, that have found no room yet, oldest first. */
    private final Map<Peer, SequencedSet<Arrival>> waiting = new LinkedHashMap<>();

    long made;

    Loans(Protocol protocol) {
        this.protocol = protocol;
        budget = protocol.budget;
    }

    /** For a message that has just come, and whose cost is at most {@link Budget#leastForLoans}. */
    void request(Peer peer, Arrival arrival) {
        if (isCovered(arrival) && isFair(peer, arrival)) {
            lend(peer, arrival);
            return;
        }
        SequencedSet<Arrival> queue = waiting.get(peer);
        if (queue == null) {
            queue = new LinkedHashSet<>();
            waiting.put(peer, queue);
        }
        queue.add(arrival);
        arrival.awaitsLoan = true;
    }

    private boolean isCovered(Arrival arrival) {
        return Frames.creditFor(arrival.bytes) <= budget.free && !protocol.isLeaving();
    }

    /** Half of what is for loans is kept for peers that have borrowed little, so that one flood blocks no other sender. */
    private boolean isFair(Peer peer, Arrival arrival) {
        long cost = Frames.creditFor(arrival.bytes);
        return peer.borrowed + cost <= budget.fairLoan || budget.free - cost >= budget.leastForLoans / 2;
    }

    private void lend(Peer peer, Arrival arrival) {
        long cost = Frames.creditFor(arrival.bytes);
        budget.free -= cost;
        peer.borrowed += cost;
        made++;
        arrival.announced = false;
        arrival.lent = true;
        if (arrival.bytes == 0) {
            protocol.outbound.sendControl(peer, Frames.DONE, arrival.messageId, 0);
        } else {
            protocol.inbound.openRendezvous++;
            protocol.stirred = true;
            peer.cleared.add(arrival);
            protocol.outbound.sendControl(peer, Frames.CLEAR | Transport.URGENT, arrival.messageId, 0);
        }
    }

    /** The message is received, or dropped. */
    void repay(Peer peer, Arrival arrival) {
        long cost = Frames.creditFor(arrival.bytes);
        budget.free += cost;
        peer.borrowed -= cost;
        serveWaiting();
    }

    void serveWaiting() {
        for (Iterator<Map.Entry<Peer, SequencedSet<Arrival>>> each =
                        waiting.entrySet().iterator();
                each.hasNext(); ) {
            Map.Entry<Peer, SequencedSet<Arrival>> next = each.next();
            SequencedSet<Arrival> queue = next.getValue();
            while (!queue.isEmpty() && isFair(next.getKey(), queue.getFirst())) {
                if (!isCovered(queue.getFirst())) {
                    return;
                }
                Arrival arrival = queue.removeFirst();
                arrival.awaitsLoan = false;
                protocol.inbound.claims.removeIf(claim -> arrival.equals(claim.claimed));
                lend(next.getKey(), arrival);
            }
            if (queue.isEmpty()) {
                each.remove();
            }
        }
    }

    /** For a message that {@link Arrival#awaitsLoan}, and is received, refused or withdrawn. */
    void forget(Arrival arrival) {
        Peer peer = protocol.peers.get(arrival.peer);
        SequencedSet<Arrival> queue = waiting.get(peer);
        if (queue != null && queue.remove(arrival) && queue.isEmpty()) {
            waiting.remove(peer);
        }
        arrival.awaitsLoan = false;
    }

    /** The peer will send the data of none of its messages that wait. */
    void forgetAll(Peer peer) {
        waiting.remove(peer);
    }
}
