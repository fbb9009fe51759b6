package io.jmpi.tune.simulation;

import io.jmpi.core.schedule.Step;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Matches sends with receives, and takes each message through its protocol and its connection. */
final class Messages {
    private record Envelope(int context, int source, int target, int tag) {
        // A record's own hash collides heavily on pairs of small numbers.
        @Override
        public int hashCode() {
            return ((context * 1_000_003 + tag) * 1_000_003 + source) * 1_000_003 + target;
        }
    }

    private record Connection(long ranks, List<Integer> path) {}

    /** Made by its send or its receive, whichever comes first. */
    private static final class Message {
        @Nullable
        Runnable received;

        @Nullable
        Runnable clearedToSend;

        boolean arrived;
    }

    private final Network network;
    private final int[] cpus;
    private final Clock clock;
    private final FairShares shares;
    private final Links links;

    /** A queue holds only sends, or only receives. */
    private final Map<Envelope, ArrayDeque<Message>> unmatched = new HashMap<>();

    /** For each connection that is sending, what starts the messages behind the present one. */
    private final Map<Connection, ArrayDeque<Runnable>> backlogs = new HashMap<>();

    private long count;

    Messages(Network network, int[] cpus, Clock clock, FairShares shares, Links links) {
        this.network = network;
        this.cpus = cpus;
        this.clock = clock;
        this.shares = shares;
        this.links = links;
    }

    long count() {
        return count;
    }

    void send(int rank, Action.Send send, Runnable sent) {
        count++;
        int from = cpus[rank];
        int to = cpus[checked(send.peer())];
        int[] channels = send.path().isEmpty()
                ? network.route(
                        network.topology().routerOf(from), network.topology().routerOf(to))
                : network.channelsOf(send.path(), from, to);
        double latency = channels.length * network.costs().latency();
        Message message = match(new Envelope(send.context(), rank, send.peer(), send.tag()), true);
        Runnable left = () -> {
            clock.at(clock.now() + latency, () -> arrive(message));
            sent.run();
        };
        Connection connection = new Connection(rank * 1_000_003L + send.peer(), send.path());
        Runnable transmit = () -> transmit(connection, send.bytes(), links.between(from, to, channels), left);
        if (!needsHandshake(send)) {
            transmit.run();
            return;
        }
        double announced = clock.now() + latency;
        message.clearedToSend = () -> clock.at(Math.max(clock.now(), announced) + latency, transmit);
        if (message.received != null) {
            message.clearedToSend.run();
        }
    }

    void receive(int rank, Action.Receive receive, Runnable received) {
        Message message = match(new Envelope(receive.context(), checked(receive.peer()), rank, receive.tag()), false);
        message.received = received;
        if (message.arrived) {
            received.run();
        } else if (message.clearedToSend != null) {
            message.clearedToSend.run();
        }
    }

    private boolean needsHandshake(Action.Send send) {
        return send.protocol() == Step.SendProtocol.SYNCHRONOUS
                || (send.protocol() == Step.SendProtocol.STANDARD
                        && send.bytes() > network.costs().eagerLimit());
    }

    private Message match(Envelope envelope, boolean isSend) {
        ArrayDeque<Message> queue = unmatched.computeIfAbsent(envelope, _ -> new ArrayDeque<>(1));
        if (queue.isEmpty() || (queue.getFirst().received == null) == isSend) {
            queue.add(new Message());
            return queue.getLast();
        }
        if (queue.size() == 1) {
            unmatched.remove(envelope);
        }
        return queue.removeFirst();
    }

    private void transmit(Connection connection, long bytes, Link[] way, Runnable left) {
        Runnable end = () -> {
            left.run();
            ArrayDeque<Runnable> backlog = backlogs.get(connection);
            if (backlog == null || backlog.isEmpty()) {
                backlogs.remove(connection);
            } else {
                backlog.removeFirst().run();
            }
        };
        Runnable start = bytes == 0 ? () -> clock.at(clock.now(), end) : () -> shares.start(bytes, way, end);
        ArrayDeque<Runnable> backlog = backlogs.putIfAbsent(connection, new ArrayDeque<>(0));
        if (backlog == null) {
            start.run();
        } else {
            backlog.add(start);
        }
    }

    private static void arrive(Message message) {
        message.arrived = true;
        if (message.received != null) {
            message.received.run();
        }
    }

    private int checked(int peer) {
        if (peer < 0 || peer >= cpus.length) {
            throw new IllegalArgumentException("rank " + peer + " is not among the " + cpus.length + " ranks");
        }
        return peer;
    }
}
