package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.DistGraphComm;
import io.jmpi.ErrorClass;
import io.jmpi.Op;
import io.jmpi.core.comm.DistGraphCommunicator.Edges;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One call that makes a distributed graph. No rank learns more than its own edges. */
record DistributedGraphs(Communicator comm, String operation) {
    // An edge on its way to one of its ends.
    private static final int FROM = 0;
    private static final int TO = 1;
    private static final int WEIGHT = 2;
    private static final int FIELDS = 3;

    DistributedGraphs {
        comm.check.open(operation);
    }

    DistGraphComm adjacent(
            int[] sources, int @Nullable [] sourceWeights, int[] destinations, int @Nullable [] destinationWeights) {
        Edges incoming = checked(sources, sourceWeights);
        Edges outgoing = checked(destinations, destinationWeights);
        // An edge's digest is added at one end and taken away at the other.
        long balance = 0;
        for (int source : incoming.peers) {
            balance += Topologies.digest(0, source, comm.rank());
        }
        for (int dest : outgoing.peers) {
            balance -= Topologies.digest(0, comm.rank(), dest);
        }
        long[] sums = {balance, sourceWeights != null || destinationWeights != null ? 1 : 0};
        comm.allreduce(Buf.of(sums), Op.SUM);
        if (sums[0] != 0) {
            throw comm.check.error(
                    ErrorClass.TOPOLOGY, operation, "the ranks disagree: an edge is named at only one of its ends");
        }
        return graphOf(incoming, outgoing, sums[1] > 0);
    }

    DistGraphComm fromAnyEdges(int[] from, int[] to, int @Nullable [] weights) {
        if (from.length != to.length) {
            throw comm.check.error(
                    ErrorClass.ARG,
                    operation,
                    "there are " + from.length + " sources but " + to.length + " destinations");
        }
        for (int source : from) {
            comm.check.rank(operation, "rank", source, comm.size());
        }
        int[] own = deliver(from, checked(to, weights));
        return graphOf(select(own, TO, FROM), select(own, FROM, TO), comm.allreduce(weights != null, Op.LOR));
    }

    private Edges checked(int[] peers, int @Nullable [] weights) {
        if (weights != null && weights.length != peers.length) {
            throw comm.check.error(
                    ErrorClass.ARG,
                    operation,
                    "there are " + weights.length + " weights for " + peers.length + " edges");
        }
        int[] copied = new int[peers.length];
        for (int i = 0; i < peers.length; i++) {
            comm.check.rank(operation, "rank", peers[i], comm.size());
            copied[i] = weights == null ? 1 : weights[i];
            if (copied[i] < 0) {
                throw comm.check.error(ErrorClass.ARG, operation, "weight " + copied[i] + " is negative");
            }
        }
        return new Edges(peers.clone(), copied);
    }

    /** Sends each edge to both its ends, a loop once, and returns those that came. Both ends get them in one order. */
    private int[] deliver(int[] from, Edges to) {
        int[] counts = new int[comm.size()];
        for (int edge = 0; edge < from.length; edge++) {
            counts[from[edge]] += FIELDS;
            counts[to.peers[edge]] += from[edge] == to.peers[edge] ? 0 : FIELDS;
        }
        int[] next = new int[counts.length];
        for (int rank = 1; rank < next.length; rank++) {
            next[rank] = next[rank - 1] + counts[rank - 1];
        }
        int[] outgoing = new int[Arrays.stream(counts).sum()];
        for (int edge = 0; edge < from.length; edge++) {
            int source = from[edge];
            int dest = to.peers[edge];
            for (int end : source == dest ? new int[] {source} : new int[] {source, dest}) {
                outgoing[next[end] + FROM] = source;
                outgoing[next[end] + TO] = dest;
                outgoing[next[end] + WEIGHT] = to.weights[edge];
                next[end] += FIELDS;
            }
        }
        return comm.exchanged(Buf.of(outgoing).blocks(counts)).array();
    }

    /** The edges that have this rank at the near end. */
    private Edges select(int[] edges, int near, int far) {
        int[] starts = IntStream.iterate(0, at -> at < edges.length, at -> at + FIELDS)
                .filter(at -> edges[at + near] == comm.rank())
                .toArray();
        return new Edges(
                Arrays.stream(starts).map(at -> edges[at + far]).toArray(),
                Arrays.stream(starts).map(at -> edges[at + WEIGHT]).toArray());
    }

    private DistGraphComm graphOf(Edges incoming, Edges outgoing, boolean weighted) {
        Membership all = Objects.requireNonNull(Splitting.split(comm, 0, 0));
        return new DistGraphCommunicator(comm.job(), all, incoming, outgoing, weighted);
    }
}
