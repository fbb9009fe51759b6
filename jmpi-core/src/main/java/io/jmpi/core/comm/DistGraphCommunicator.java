package io.jmpi.core.comm;

import io.jmpi.DistGraphComm;
import io.jmpi.Neighborhood;
import java.util.Map;

/** The one implementation of {@link DistGraphComm}. */
final class DistGraphCommunicator extends Communicator implements DistGraphComm {
    private final Edges incoming;
    private final Edges outgoing;
    private final boolean weighted;
    private final Neighbors neighbors;

    /** A rank's edges in one direction. Nobody changes the arrays. */
    static final class Edges {
        final int[] peers;
        final int[] weights;

        Edges(int[] peers, int[] weights) {
            this.peers = peers;
            this.weights = weights;
        }
    }

    DistGraphCommunicator(Job job, Membership membership, Edges incoming, Edges outgoing, boolean weighted) {
        super(job, membership);
        this.incoming = incoming;
        this.outgoing = outgoing;
        this.weighted = weighted;
        neighbors = new Neighbors(this, incoming.peers, outgoing.peers, false, null);
    }

    @Override
    public Neighborhood neighborhood() {
        return neighbors;
    }

    @Override
    public boolean isWeighted() {
        return weighted;
    }

    @Override
    public int[] sourceWeights() {
        return incoming.weights.clone();
    }

    @Override
    public int[] destinationWeights() {
        return outgoing.weights.clone();
    }

    @Override
    public DistGraphComm dup() {
        return (DistGraphComm) super.dup();
    }

    @Override
    public DistGraphComm dup(Map<String, String> info) {
        return (DistGraphComm) super.dup(info);
    }

    @Override
    protected Communicator duplicateOn(Membership twin) {
        return new DistGraphCommunicator(job(), twin, incoming, outgoing, weighted);
    }
}
