package io.jmpi.tune.sweep;

import io.jmpi.collectives.Catalogue;
import io.jmpi.collectives.Tuning;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Step;
import io.jmpi.tune.simulation.Network;
import io.jmpi.tune.simulation.PlannedCollective;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All ranks' schedules of one call, with a long for each step, so that a ring of 4,096 ranks fits in memory. A step has a kind,
 * a number and bytes.
 */
final class PackedSchedules {
    /** The bytes are copied or combined. */
    static final int WORK = 0;

    /** The number is that of the connection. */
    static final int EAGER_SEND = 1;

    static final int ANNOUNCED_SEND = 2;

    /** The number is the step of the next receive from the same rank. The bytes are combined. */
    static final int LOCAL_RECEIVE = 3;

    static final int REMOTE_RECEIVE = 4;

    /** The number is the step that it waits for. */
    static final int AWAIT = 5;

    static final int AWAIT_ALL = 6;

    private static final int KIND_BITS = 3;
    private static final int NUMBER_BITS = 24;

    /** All messages from one rank to another. */
    static final class Connection {
        final int number;
        final int from;
        final int to;

        /** Empty within a host. */
        final int[] channels;

        int firstReceive = -1;
        long bytes;

        /** A bit for each kind of send. */
        int kinds;

        private int lastReceive;

        private Connection(int number, int from, int to, int[] channels) {
            this.number = number;
            this.from = from;
            this.to = to;
            this.channels = channels;
        }
    }

    final long[][] steps;
    final List<Connection> connections = new ArrayList<>();
    final long eagerLimit;

    private final Network network;
    private final Hosts hosts;

    /** Those that one of their ranks has named, but not yet the other, by sender and receiver. */
    private final Map<Long, Connection> halfKnown = new HashMap<>();

    /** Those of the rank that is being packed, by peer. */
    private final @Nullable Connection[] outgoing;

    private final @Nullable Connection[] incoming;

    PackedSchedules(Point point, String algorithm) {
        network = point.layout().network(point.costs());
        hosts = point.layout().table(point.costs());
        eagerLimit = point.costs().eagerLimit();
        steps = new long[hosts.ranks()][];
        outgoing = new Connection[hosts.ranks()];
        incoming = new Connection[hosts.ranks()];
        for (int rank = 0; rank < steps.length; rank++) {
            Call call = PlannedCollective.callOf(point.collective(), point.bytes(), hosts, rank);
            pack(call, Catalogue.plan(algorithm, call, Tuning.DEFAULT).steps());
        }
    }

    static int kindOf(long step) {
        return (int) step & ((1 << KIND_BITS) - 1);
    }

    static int numberOf(long step) {
        return (int) (step >> KIND_BITS) & ((1 << NUMBER_BITS) - 1);
    }

    static long bytesOf(long step) {
        return step >>> (KIND_BITS + NUMBER_BITS);
    }

    private static long step(int kind, int number, long bytes) {
        Objects.checkIndex(number, 1 << NUMBER_BITS);
        Objects.checkIndex(bytes, 1L << (Long.SIZE - KIND_BITS - NUMBER_BITS));
        return (((bytes << NUMBER_BITS) | number) << KIND_BITS) | kind;
    }

    private void pack(Call call, List<Step> planned) {
        int rank = call.rank();
        long[] packed = new long[planned.size() + 1];
        for (int index = 0; index < planned.size(); index++) {
            Step step = planned.get(index);
            Effect effect = Effect.of(step, call);
            if (step instanceof Step.Send send) {
                Connection connection = connection(rank, send.peer(), outgoing, send.peer());
                boolean announced = send.protocol() == Step.SendProtocol.SYNCHRONOUS
                        || (send.protocol() == Step.SendProtocol.STANDARD && effect.moved() > eagerLimit);
                int kind = announced ? ANNOUNCED_SEND : EAGER_SEND;
                connection.kinds |= 1 << kind;
                connection.bytes += effect.moved();
                packed[index] = step(kind, connection.number, effect.moved());
            } else if (effect.peer() >= 0) {
                Connection connection = connection(effect.peer(), rank, incoming, effect.peer());
                if (connection.firstReceive < 0) {
                    connection.firstReceive = index;
                } else {
                    packed[connection.lastReceive] |= step(0, index, 0);
                }
                connection.lastReceive = index;
                packed[index] =
                        step(connection.channels.length == 0 ? LOCAL_RECEIVE : REMOTE_RECEIVE, 0, effect.worked());
            } else if (step instanceof Step.Await await) {
                packed[index] = step(AWAIT, await.transfer(), 0);
            } else {
                packed[index] = step(step instanceof Step.AwaitAll ? AWAIT_ALL : WORK, 0, effect.worked());
            }
        }
        packed[planned.size()] = step(AWAIT_ALL, 0, 0);
        steps[rank] = packed;
    }

    private Connection connection(int from, int to, @Nullable Connection[] byPeer, int peer) {
        Connection known = byPeer[peer];
        if (known == null || known.from != from || known.to != to) {
            long key = from * 1_000_003L + to;
            known = halfKnown.remove(key);
            if (known == null) {
                known = new Connection(
                        connections.size(), from, to, network.route(hosts.hostOf(from), hosts.hostOf(to)));
                connections.add(known);
                halfKnown.put(key, known);
            }
            byPeer[peer] = known;
        }
        return known;
    }
}
