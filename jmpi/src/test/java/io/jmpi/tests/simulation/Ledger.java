package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.Comm;
import io.jmpi.Status;
import java.util.ArrayList;
import java.util.List;

/** The messages for one rank of one communicator, and its receives, with MPI's rules for pairing them. */
final class Ledger {
    static final int NEVER = Integer.MAX_VALUE;

    /** In the order of the calls. */
    final List<Sent> messages = new ArrayList<>();

    /** In the order in which they entered matching. A claim does so before its buffer is given. */
    final List<Wanted> receives = new ArrayList<>();

    private final String owner;

    static final class Sent {
        final int source;
        final int tag;
        final long[] data;
        boolean cancelled;

        /** For a synchronous send, when it was seen to end. */
        int acknowledgedAt = NEVER;

        Sent(int source, int tag, long[] data) {
            this.source = source;
            this.tag = tag;
            this.data = data;
        }

        @Override
        public String toString() {
            return "the message of " + data.length + " words from " + source + " with tag " + tag;
        }
    }

    static final class Wanted {
        final int source;
        final int tag;
        int postedAt;

        /** What a probe said that it would get, or -1. */
        long probedCount = -1;

        /** It was still waiting when nothing more could happen. */
        boolean stranded;

        boolean ended;

        /** The messages that look like what it got. Only empty ones can be several. */
        final List<Sent> candidates = new ArrayList<>();

        Wanted(int source, int tag) {
            this.source = source;
            this.tag = tag;
        }

        boolean fits(Sent message) {
            return (source == Comm.ANY_SOURCE || source == message.source)
                    && (tag == Comm.ANY_TAG || tag == message.tag);
        }

        @Override
        public String toString() {
            return "the receive from " + source + " with tag " + tag;
        }
    }

    Ledger(String owner) {
        this.owner = owner;
    }

    /** Holds whatever else went wrong: what a receive reports as received was sent, and is whole. */
    void checkData(Wanted receive, Status status, Words buffer) {
        for (Sent message : messages) {
            if (receive.fits(message)
                    && message.source == status.source()
                    && message.tag == status.tag()
                    && message.data.length == status.count()
                    && buffer.holds(message.data)) {
                receive.candidates.add(message);
            }
        }
        require(!receive.candidates.isEmpty(), () -> owner + ": " + receive + " got wrong data: " + status);
    }

    /** At the end of an undamaged run: each message that was not cancelled arrived once, and in MPI's order. */
    void checkOrder() {
        List<Sent> unreceived = new ArrayList<>(messages);
        unreceived.removeIf(message -> message.cancelled);
        List<Wanted> stranded = new ArrayList<>();
        for (Wanted receive : receives) {
            if (receive.stranded) {
                stranded.add(receive);
            } else if (!receive.candidates.isEmpty()) {
                Sent due = takeOldest(unreceived, receive);
                require(receive.candidates.contains(due), () -> owner + ": " + due + " was overtaken");
                require(
                        stranded.stream().noneMatch(older -> older.fits(due)),
                        () -> owner + ": " + due + " passed over an older receive");
                require(
                        receive.postedAt <= due.acknowledgedAt,
                        () -> owner + ": the synchronous send of " + due + " ended before its receive began");
                require(
                        receive.probedCount < 0 || receive.probedCount == due.data.length || hasCancelledTwin(due),
                        () -> owner + ": a probe misreported " + due);
            }
        }
        require(unreceived.isEmpty(), () -> owner + " never got " + unreceived);
    }

    private Sent takeOldest(List<Sent> unreceived, Wanted receive) {
        int source = receive.candidates.getFirst().source;
        for (int i = 0; i < unreceived.size(); i++) {
            if (unreceived.get(i).source == source && receive.fits(unreceived.get(i))) {
                return unreceived.remove(i);
            }
        }
        throw new AssertionError(owner + ": " + receive + " got a message that was cancelled or received before");
    }

    /** Its sender may withdraw a message between a probe and the receive. */
    private boolean hasCancelledTwin(Sent message) {
        return messages.stream().anyMatch(m -> m.cancelled && m.source == message.source && m.tag == message.tag);
    }
}
