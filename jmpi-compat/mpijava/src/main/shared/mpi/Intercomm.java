package mpi;

/** A communicator between two disjoint groups. Sources and destinations are ranks of the remote one. */
public class Intercomm extends Comm {
    private final io.jmpi.Intercomm inter;

    Intercomm(io.jmpi.Intercomm inter) {
        super(inter);
        this.inter = inter;
    }

    /** The number of remote ranks. */
    public int Remote_size() throws MPIException {
        return inter.remoteSize();
    }

    /** The remote ranks as a group. */
    public Group Remote_group() throws MPIException {
        return new Group(inter.remoteGroup());
    }

    /** Collective: one communicator of both groups, in which the group that passes false comes first. */
    public Intracomm Merge(boolean high) throws MPIException {
        return Errors.get(() -> new Intracomm(inter.merge(high)));
    }
}
