package mpi;

import org.jspecify.annotations.Nullable;

/** A communicator between two disjoint groups. Sources, destinations and roots refer to the remote one. */
public final class Intercomm extends Comm {
    Intercomm(io.jmpi.@Nullable Comm peer, Comm parent) {
        super(peer, parent);
    }

    @Override
    public Intercomm clone() {
        return (Intercomm) super.clone();
    }

    @Override
    public Intercomm dup() throws MPIException {
        return inherit(new Intercomm(dupPeer(null), this));
    }

    @Override
    public Intercomm iDup() throws MPIException {
        return startDup(new Intercomm(null, this));
    }

    @Override
    public Intercomm dupWithInfo(Info info) throws MPIException {
        return inherit(new Intercomm(dupPeer(info), this));
    }

    /** The number of remote ranks. */
    public int getRemoteSize() throws MPIException {
        try {
            return sides().remoteSize();
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The remote ranks. */
    public Group getRemoteGroup() throws MPIException {
        try {
            return new Group(sides().remoteGroup());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective: one communicator of both groups. The group that passes false comes first. */
    public Intracomm merge(boolean high) throws MPIException {
        try {
            return new Intracomm(sides().merge(high), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Always a null communicator, because no job is spawned. */
    public static Intercomm getParent() throws MPIException {
        MPI.check();
        return new Intercomm(null, MPI.COMM_WORLD);
    }

    private io.jmpi.Intercomm sides() {
        return (io.jmpi.Intercomm) peer();
    }
}
