package mpi;

import io.jmpi.CartComm;
import io.jmpi.GraphComm;
import io.jmpi.MpiException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A communicator within one group, with the collective operations. One array may be both buffers of any of them. */
public class Intracomm extends Comm {
    Intracomm(io.jmpi.Comm comm) {
        super(comm);
    }

    /** Collective: one communicator for each colour, ordered by key. Null for the colour {@link MPI#UNDEFINED}. */
    public @Nullable Intracomm Split(int color, int key) throws MPIException {
        io.jmpi.Comm part = Errors.<io.jmpi.@Nullable Comm>get(
                () -> live().split(color == Codes.UNDEFINED ? io.jmpi.Comm.UNDEFINED : color, key));
        return part == null ? null : new Intracomm(part);
    }

    /** Collective: a communicator of a subset of the ranks, or null outside it. */
    public @Nullable Intracomm Create(Group subset) throws MPIException {
        io.jmpi.Comm part = Errors.<io.jmpi.@Nullable Comm>get(() -> live().create(Group.membersOf(subset)));
        return part == null ? null : new Intracomm(part);
    }

    /** Collective: a grid of the first ranks, which keep their numbers. The ranks left over get null. */
    public @Nullable Cartcomm Create_cart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        CartComm grid = Errors.<@Nullable CartComm>get(() -> CartComm.create(live(), dims, periods));
        return grid == null ? null : new Cartcomm(grid);
    }

    /** Collective: a graph of the first ranks, as {@link GraphParms} describes it. The ranks left over get null. */
    public @Nullable Graphcomm Create_graph(int[] index, int[] edges, boolean reorder) {
        GraphComm graph =
                Errors.<@Nullable GraphComm>get(() -> GraphComm.create(live(), Graphcomm.neighbors(index, edges)));
        return graph == null ? null : new Graphcomm(graph);
    }

    /** Returns once every rank has called it. */
    public void Barrier() throws MPIException {
        try {
            live().barrier();
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** Copies the root's buffer to every rank. */
    public void Bcast(Object buf, int offset, int count, Datatype type, int root) throws MPIException {
        try {
            Region data = Region.of(buf, offset, count, type);
            Parcel parcel = Dialect.parcel(buf);
            if (Dialect.HAS_PARCELS && MPI.PACKED.equals(type)) {
                Exchanges.bcastPacked(live(), data, parcel, root);
            } else if (!data.holdsObjects()) {
                Exchanges.bcast(live(), data, root);
                if (parcel != null && Rank() != root) {
                    parcel.filled(data.offset() + (int) data.elements());
                }
            } else if (Rank() == root) {
                live().bcastObject(data.objects(), root, new Serializer());
            } else {
                data.store(live().<Object[]>bcastObject(null, root, new Serializer()));
            }
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** Collects each rank's block at the root, in rank order. */
    public void Gather(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            Region block = Region.of(sendbuf, sendoffset, sendcount, sendtype).apartFrom(recvbuf);
            if (block.holdsObjects()) {
                Exchanges.gather(
                        live(),
                        block,
                        Rank() == root ? Parts.equal(Size(), recvbuf, recvoffset, recvcount, recvtype) : null,
                        root);
            } else {
                live().gather(
                                block.buf(),
                                Rank() == root
                                        ? Region.of(recvbuf, recvoffset, (long) recvcount * Size(), recvtype)
                                                .buf()
                                        : null,
                                root);
            }
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** As {@link #Gather}, with a count and a displacement in extents for each rank. */
    public void Gatherv(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            Parts all =
                    Rank() == root ? new Parts(Size(), recvbuf, recvoffset, recvcounts, recvdispls, recvtype) : null;
            Exchanges.gather(
                    live(), Region.of(sendbuf, sendoffset, sendcount, sendtype).apartFrom(recvbuf), all, root);
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** Hands block i of the root's buffer to rank i. */
    public void Scatter(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            Region block = Region.of(recvbuf, recvoffset, recvcount, recvtype);
            if (block.holdsObjects()) {
                Exchanges.scatter(
                        live(),
                        Rank() == root ? Parts.equal(Size(), sendbuf, sendoffset, sendcount, sendtype) : null,
                        block,
                        root);
            } else {
                Region all =
                        Rank() == root ? Region.of(sendbuf, sendoffset, (long) sendcount * Size(), sendtype) : null;
                live().scatter(all == null ? null : all.apartFrom(recvbuf).buf(), block.buf(), root);
            }
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** As {@link #Scatter}, with a count and a displacement in extents for each rank. */
    public void Scatterv(
            Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            Parts all =
                    Rank() == root ? new Parts(Size(), sendbuf, sendoffset, sendcounts, senddispls, sendtype) : null;
            Exchanges.scatter(live(), all, Region.of(recvbuf, recvoffset, recvcount, recvtype), root);
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** Collects each rank's block on every rank. */
    public void Allgather(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        try {
            Region block = Region.of(sendbuf, sendoffset, sendcount, sendtype).apartFrom(recvbuf);
            if (block.holdsObjects()) {
                Exchanges.allgather(live(), block, Parts.equal(Size(), recvbuf, recvoffset, recvcount, recvtype));
            } else {
                live().allgather(
                                block.buf(),
                                Region.of(recvbuf, recvoffset, (long) recvcount * Size(), recvtype)
                                        .buf());
            }
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** As {@link #Allgather}, with a count and a displacement in extents for each rank. */
    public void Allgatherv(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        try {
            Parts all = new Parts(Size(), recvbuf, recvoffset, recvcounts, recvdispls, recvtype);
            Exchanges.allgather(
                    live(), Region.of(sendbuf, sendoffset, sendcount, sendtype).apartFrom(recvbuf), all);
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** Sends block j of rank i to block i of rank j. */
    public void Alltoall(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        try {
            Region outgoing = Region.of(sendbuf, sendoffset, (long) sendcount * Size(), sendtype);
            if (outgoing.holdsObjects()) {
                Exchanges.alltoall(
                        live(),
                        Parts.equal(Size(), sendbuf, sendoffset, sendcount, sendtype),
                        Parts.equal(Size(), recvbuf, recvoffset, recvcount, recvtype),
                        recvbuf);
            } else {
                Region incoming = Region.of(recvbuf, recvoffset, (long) recvcount * Size(), recvtype);
                live().alltoall(outgoing.apartFrom(recvbuf).buf(), incoming.buf());
            }
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** As {@link #Alltoall}, with a count and a displacement in extents for each rank. */
    public void Alltoallv(
            Object sendbuf,
            int sendoffset,
            int[] sendcounts,
            int[] senddispls,
            Datatype sendtype,
            Object recvbuf,
            int recvoffset,
            int[] recvcounts,
            int[] recvdispls,
            Datatype recvtype)
            throws MPIException {
        try {
            Parts outgoing = new Parts(Size(), sendbuf, sendoffset, sendcounts, senddispls, sendtype);
            Parts incoming = new Parts(Size(), recvbuf, recvoffset, recvcounts, recvdispls, recvtype);
            Exchanges.alltoall(live(), outgoing, incoming, recvbuf);
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** Combines all ranks' items at the root. */
    public void Reduce(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int count, Datatype type, Op op, int root)
            throws MPIException {
        try {
            Region data = Region.of(sendbuf, sendoffset, count, type);
            Region result = Rank() == root ? Region.of(recvbuf, recvoffset, count, type) : null;
            Reductions.reduce(live(), data, result, type, Errors.required(op, "operator"), root);
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** Combines all ranks' items on every rank. */
    public void Allreduce(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int count, Datatype type, Op op)
            throws MPIException {
        try {
            Region data = Region.of(sendbuf, sendoffset, count, type);
            Region result = Region.of(recvbuf, recvoffset, count, type);
            Reductions.allreduce(live(), data, result, type, Errors.required(op, "operator"));
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** Combines all ranks' items, and hands block i of the result to rank i. */
    public void Reduce_scatter(
            Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int[] recvcounts, Datatype type, Op op)
            throws MPIException {
        try {
            int[] counts = Region.first(Size(), recvcounts, "counts");
            Region data = Region.of(
                    sendbuf, sendoffset, Arrays.stream(counts).asLongStream().sum(), type);
            Region result = Region.of(recvbuf, recvoffset, counts[Rank()], type);
            Reductions.reduceScatter(live(), data, result, counts, type, Errors.required(op, "operator"));
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }

    /** Gives rank i the combined items of ranks 0 to i. */
    public void Scan(Object sendbuf, int sendoffset, Object recvbuf, int recvoffset, int count, Datatype type, Op op)
            throws MPIException {
        try {
            Region data = Region.of(sendbuf, sendoffset, count, type);
            Region result = Region.of(recvbuf, recvoffset, count, type);
            Reductions.scan(live(), data, result, type, Errors.required(op, "operator"));
        } catch (MpiException e) {
            throw Errors.of(e);
        }
    }
}
