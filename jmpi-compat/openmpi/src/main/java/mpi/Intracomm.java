package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.nio.Buffer;
import org.jspecify.annotations.Nullable;

/** A communicator of one group. Ports join ranks of one job; spawning and published names are unsupported. */
@SuppressWarnings("DoNotCallSuggester") // programs that mention the unsupported calls must still compile
public class Intracomm extends Comm {
    /** A null communicator. */
    protected Intracomm() {}

    Intracomm(io.jmpi.@Nullable Comm peer, Comm parent) {
        super(peer, parent);
    }

    @Override
    public Intracomm clone() {
        return (Intracomm) super.clone();
    }

    @Override
    public Intracomm dup() throws MPIException {
        return inherit(new Intracomm(dupPeer(null), this));
    }

    @Override
    public Intracomm iDup() throws MPIException {
        return startDup(new Intracomm(null, this));
    }

    @Override
    public Intracomm dupWithInfo(Info info) throws MPIException {
        return inherit(new Intracomm(dupPeer(info), this));
    }

    /** Collective: one communicator for each colour, ordered by key. {@link MPI#UNDEFINED} gets a null one. */
    public final Intracomm split(int colour, int key) throws MPIException {
        try {
            return new Intracomm(peer().split(colour, key), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective: one communicator for each set of ranks that can share memory. */
    public final Intracomm splitType(int splitType, int key, Info info) throws MPIException {
        try {
            if (splitType != TYPE_SHARED && splitType != MPI.UNDEFINED) {
                throw new MpiException(
                        ErrorClass.ARG, "the split type " + splitType + " is neither TYPE_SHARED nor UNDEFINED");
            }
            try (io.jmpi.Comm willing = peer().split(splitType, 0)) {
                return new Intracomm(willing == null ? null : willing.splitByHost(key), this);
            }
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective: a communicator of the group, and a null one outside it. */
    public final Intracomm create(Group group) throws MPIException {
        try {
            return new Intracomm(peer().create(group.group()), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** As {@link #create}, but only the group's members call. */
    public final Intracomm createGroup(Group group, int tag) throws MPIException {
        try {
            return new Intracomm(peer().create(group.group(), tag), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective: a grid. Ranks keep their order. */
    public final CartComm createCart(int[] dims, boolean[] periods, boolean reorder) throws MPIException {
        try {
            return new CartComm(Topologies.cart(peer(), dims, periods), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective: a graph that every rank describes in full. Ranks keep their order. */
    public final GraphComm createGraph(int[] index, int[] edges, boolean reorder) throws MPIException {
        try {
            return new GraphComm(Topologies.graph(peer(), index, edges), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective: a weighted graph of the edges that any rank names. */
    public final GraphComm createDistGraph(
            int[] sources, int[] degrees, int[] destinations, int[] weights, Info info, boolean reorder)
            throws MPIException {
        try {
            return new GraphComm(Topologies.distGraph(peer(), sources, degrees, destinations, weights), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective: an unweighted graph of the edges that any rank names. */
    public final GraphComm createDistGraph(int[] sources, int[] degrees, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        try {
            return new GraphComm(Topologies.distGraph(peer(), sources, degrees, destinations, null), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective: a weighted graph, in which each rank names its own edges. */
    public final GraphComm createDistGraphAdjacent(
            int[] sources, int[] sourceWeights, int[] destinations, int[] destWeights, Info info, boolean reorder)
            throws MPIException {
        try {
            return new GraphComm(Topologies.adjacent(peer(), sources, sourceWeights, destinations, destWeights), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective: an unweighted graph, in which each rank names its own edges. */
    public final GraphComm createDistGraphAdjacent(int[] sources, int[] destinations, Info info, boolean reorder)
            throws MPIException {
        try {
            return new GraphComm(Topologies.adjacent(peer(), sources, null, destinations, null), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Gives rank i the combined elements of ranks 0 to i. */
    public final void scan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            peer().scan(
                            Snapshots.apart(type.operand(sendbuf, count), sendbuf, recvbuf),
                            type.operand(recvbuf, count),
                            op.peer(type));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code scan}. */
    public final Request iScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        try {
            return request(peer().nonblocking()
                    .scan(type.operand(sendbuf, count), type.operand(recvbuf, count), op.peer(type)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The in-place form of {@code scan}. */
    public final void scan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        try {
            peer().scan(type.operand(buf, count), op.peer(type));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code scan}. */
    public final Request iScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        try {
            return request(peer().nonblocking().scan(type.operand(buf, count), op.peer(type)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Gives rank i the combined elements of ranks 0 to i - 1. */
    public final void exScan(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            peer().exscan(
                            Snapshots.apart(type.operand(sendbuf, count), sendbuf, recvbuf),
                            type.operand(recvbuf, count),
                            op.peer(type));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code exScan}. */
    public final Request iExScan(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op) throws MPIException {
        try {
            return request(peer().nonblocking()
                    .exscan(type.operand(sendbuf, count), type.operand(recvbuf, count), op.peer(type)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The in-place form of {@code exScan}. */
    public final void exScan(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        try {
            peer().exscan(type.operand(buf, count), op.peer(type));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code exScan}. */
    public final Request iExScan(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        try {
            return request(peer().nonblocking().exscan(type.operand(buf, count), op.peer(type)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** A name under which the caller can {@code accept} other ranks of this job. */
    public static String openPort() throws MPIException {
        try {
            return Environment.ports().open();
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    /** As {@link #openPort()}; the hints are ignored. */
    public static String openPort(Info info) throws MPIException {
        return openPort();
    }

    /** Closes a port that the caller opened. */
    public static void closePort(String name) throws MPIException {
        try {
            Environment.ports().close(name);
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    /** Collective: waits for a group to connect to the root's port. */
    public final Intercomm accept(@Nullable String port, int root) throws MPIException {
        try {
            return new Intercomm(Environment.ports().accept(peer(), port, root), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** As {@link #accept(String, int)}; the hints are ignored. */
    public final Intercomm accept(@Nullable String port, Info info, int root) throws MPIException {
        return accept(port, root);
    }

    /** Collective: joins the group that accepts on the port, which only the root needs to know. */
    public final Intercomm connect(@Nullable String port, int root) throws MPIException {
        try {
            return new Intercomm(Environment.ports().connect(peer(), port, root), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** As {@link #connect(String, int)}; the hints are ignored. */
    public final Intercomm connect(@Nullable String port, Info info, int root) throws MPIException {
        return connect(port, root);
    }

    /** Unsupported: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void publishName(String service, String port) throws MPIException {
        throw Errors.fail(noNames("publishName"));
    }

    /** Unsupported: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void publishName(String service, Info info, String port) throws MPIException {
        throw Errors.fail(noNames("publishName"));
    }

    /** Unsupported: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void unpublishName(String service, String port) throws MPIException {
        throw Errors.fail(noNames("unpublishName"));
    }

    /** Unsupported: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static void unpublishName(String service, Info info, String port) throws MPIException {
        throw Errors.fail(noNames("unpublishName"));
    }

    /** Unsupported: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static String lookupName(String service) throws MPIException {
        throw Errors.fail(noNames("lookupName"));
    }

    /** Unsupported: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public static String lookupName(String service, Info info) throws MPIException {
        throw Errors.fail(noNames("lookupName"));
    }

    /** Unsupported: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public final Intercomm spawn(String command, String[] argv, int maxprocs, Info info, int root, int[] errcodes)
            throws MPIException {
        throw fail(noSpawn("spawn"));
    }

    /** Unsupported: fails with {@link MPI#ERR_UNSUPPORTED_OPERATION}. */
    public final Intercomm spawnMultiple(
            String[] commands, String[][] argv, int[] maxprocs, Info[] info, int root, int[] errcodes)
            throws MPIException {
        throw fail(noSpawn("spawnMultiple"));
    }

    private static MpiException noNames(String call) {
        return new MpiException(
                ErrorClass.UNSUPPORTED_OPERATION, call + " is unsupported: send the port's name in a message");
    }

    private static MpiException noSpawn(String call) {
        return new MpiException(
                ErrorClass.UNSUPPORTED_OPERATION, call + " is unsupported: start all ranks with jmpiexec");
    }
}
