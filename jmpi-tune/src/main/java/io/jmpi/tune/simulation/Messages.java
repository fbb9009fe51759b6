package io.jmpi.tune.simulation;

import io.jmpi.core.schedule.Step;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    private record Connection(long ranks, List<Integer> path) {
        @Override
        public int hashCode() {
            return Long.hashCode(ranks);
        }
    }

    /** Made by its send or its receive, whichever comes first. Its times may lie ahead of the clock. */
    private static final class Message {
        @Nullable
        Departure departure;

        Task.@Nullable Request receive;
        double posted;
        double arrival = Double.NaN;
    }

    /** The sender's side of a message. {@code announced} is when its request reaches the receiver, or NaN if it needs none. */
    @SuppressWarnings("ArrayRecordComponent") // they are not compared
    private record Departure(
            Connection connection, long bytes, Link[] way, double latency, double announced, Task.Request send) {}

    private final Network network;
    private final int[] cpus;
    private final Clock clock;
    private final FairShares shares;
    private final Links links;

    /** A queue holds only sends, or only receives. */
    private final Map<Envelope, ArrayDeque<Message>> unmatched = new HashMap<>();

    /** For each connection that is sending, the messages behind the present one. */
    private final Map<Connection, ArrayDeque<Message>> backlogs = new HashMap<>();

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

    boolean isLocal(int rank, int peer) {
        return network.topology().routerOf(cpus[rank]) == network.topology().routerOf(cpus[checked(peer)]);
    }

    void send(int rank, Action.Send send, double time, Task.Request request) {
        count++;
        int from = cpus[rank];
        int to = cpus[checked(send.peer())];
        int[] channels = send.path().isEmpty()
                ? network.route(
                        network.topology().routerOf(from), network.topology().routerOf(to))
                : network.channelsOf(send.path(), from, to);
        double latency = channels.length * network.costs().latency();
        Message message = match(new Envelope(send.context(), rank, send.peer(), send.tag()), true);
        message.departure = new Departure(
                new Connection(rank * 1_000_003L + send.peer(), send.path()),
                send.bytes() + (channels.length == 0 ? 0 : network.costs().headerBytes()),
                links.between(from, to, channels),
                latency,
                needsHandshake(send) ? time + latency : Double.NaN,
                request);
        if (!needsHandshake(send)) {
            clock.at(time, () -> transmit(message));
        } else if (message.receive != null) {
            answer(message, message.departure);
        }
    }

    void receive(int rank, Action.Receive receive, double time, Task.Request request) {
        Message message = match(new Envelope(receive.context(), checked(receive.peer()), rank, receive.tag()), false);
        message.receive = request;
        message.posted = time;
        if (!Double.isNaN(message.arrival)) {
            request.finishAt(message.arrival);
        } else if (message.departure != null && !Double.isNaN(message.departure.announced())) {
            answer(message, message.departure);
        }
    }

    private void answer(Message message, Departure departure) {
        clock.at(Math.max(message.posted, departure.announced()) + departure.latency(), () -> transmit(message));
    }

    private boolean needsHandshake(Action.Send send) {
        return send.protocol() == Step.SendProtocol.SYNCHRONOUS
                || (send.protocol() == Step.SendProtocol.STANDARD
                        && send.bytes() > network.costs().eagerLimit());
    }

    private Message match(Envelope envelope, boolean isSend) {
        ArrayDeque<Message> queue = unmatched.computeIfAbsent(envelope, _ -> new ArrayDeque<>(1));
        if (queue.isEmpty() || (queue.getFirst().receive == null) == isSend) {
            queue.add(new Message());
            return queue.getLast();
        }
        if (queue.size() == 1) {
            unmatched.remove(envelope);
        }
        return queue.removeFirst();
    }

    private void transmit(Message message) {
        Departure departure = Objects.requireNonNull(message.departure);
        ArrayDeque<Message> backlog = backlogs.putIfAbsent(departure.connection(), new ArrayDeque<>(0));
        if (backlog == null) {
            start(message);
        } else {
            backlog.add(message);
        }
    }

    private void start(Message message) {
        Departure departure = Objects.requireNonNull(message.departure);
        if (departure.bytes() == 0) {
            clock.at(clock.now(), () -> leave(message, departure));
        } else {
            shares.start(departure.bytes(), departure.way(), () -> leave(message, departure));
        }
    }

    private void leave(Message message, Departure departure) {
        message.arrival = clock.now() + departure.latency();
        departure.send().finishAt(clock.now());
        if (message.receive != null) {
            message.receive.finishAt(message.arrival);
        }
        ArrayDeque<Message> backlog = Objects.requireNonNull(backlogs.remove(departure.connection()));
        if (!backlog.isEmpty()) {
            backlogs.put(departure.connection(), backlog);
            start(backlog.removeFirst());
        }
    }

    private int checked(int peer) {
        if (peer < 0 || peer >= cpus.length) {
            throw new IllegalArgumentException("rank " + peer + " is not among the " + cpus.length + " ranks");
        }
        return peer;
    }
}
