package mpi;

import org.jspecify.annotations.Nullable;

/** A communicator between two disjoint groups. Sources, destinations and roots refer to the remote one. */
public final class Intercomm extends Comm {
    Intercomm(io.jmpi.@Nullable Comm peer, Comm parent) {
        super(peer, parent);
    }

    private Intercomm(io.jmpi.Comm peer, Errhandler handler) {
        super(peer, handler);
    }

    /**
     * Collective over two disjoint groups, of which the caller is in the first. Each leader is a rank of its group. The
     * handler serves this call and the result.
     */
    public static Intercomm createFromGroups(
            Group localGroup,
            int localLeader,
            Group remoteGroup,
            int remoteLeader,
            String stringtag,
            Info info,
            Errhandler errhandler)
            throws MPIException {
        return Guard.get(errhandler, () -> {
            io.jmpi.Comm made = MPI.COMM_WORLD
                    .peer()
                    .fromGroups(localGroup.group(), localLeader, remoteGroup.group(), remoteLeader, stringtag);
            made.setInfo(info.hints());
            return new Intercomm(made, errhandler);
        });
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

    @Override
    public Intercomm shrink() throws MPIException {
        return new Intercomm(shrunkPeer(), this);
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

    /** The way to the ranks that spawned this job. It is a null communicator if none did, or once it has been freed. */
    public static Intercomm getParent() throws MPIException {
        MPI.check();
        return Environment.parent();
    }

    private io.jmpi.Intercomm sides() {
        return (io.jmpi.Intercomm) peer();
    }
}
