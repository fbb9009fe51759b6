package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Spawn;
import java.nio.Buffer;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A communicator of one group. */
public class Intracomm extends Comm {
    /** A null communicator. */
    protected Intracomm() {}

    Intracomm(io.jmpi.@Nullable Comm peer, Comm parent) {
        super(peer, parent);
    }

    private Intracomm(io.jmpi.@Nullable Comm peer, Errhandler handler) {
        super(peer, handler);
    }

    /**
     * Collective over the group: a communicator of it, or a null one if it is empty. The tag tells apart calls that threads
     * make at once. The handler serves this call and the result.
     */
    public static Intracomm createFromGroup(Group group, String stringtag, Info info, Errhandler errhandler)
            throws MPIException {
        return Guard.get(errhandler, () -> {
            if (group.group().size() == 0) {
                return new Intracomm(null, errhandler);
            }
            io.jmpi.Comm made = MPI.COMM_WORLD.peer().fromGroup(group.group(), stringtag);
            made.setInfo(info.hints());
            return new Intracomm(made, errhandler);
        });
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

    @Override
    public Intracomm shrink() throws MPIException {
        return new Intracomm(shrunkPeer(), this);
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

    /** A name under which the caller can {@code accept} other groups, of this job or another. */
    public static String openPort() throws MPIException {
        try {
            return MPI.COMM_WORLD.peer().openPort();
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
            MPI.COMM_WORLD.peer().closePort(name);
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    /** Collective: waits for a group to connect to the root's port. */
    public final Intercomm accept(@Nullable String port, int root) throws MPIException {
        try {
            return new Intercomm(Environment.met(peer().accept(port, root)), this);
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
            return new Intercomm(Environment.met(peer().connect(port, root)), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** As {@link #connect(String, int)}; the hints are ignored. */
    public final Intercomm connect(@Nullable String port, Info info, int root) throws MPIException {
        return connect(port, root);
    }

    /** Lets this user's jobs look the port up, until the name is withdrawn or this rank finalizes. */
    public static void publishName(String service, String port) throws MPIException {
        Guard.run(() -> MPI.COMM_WORLD.peer().publish(service.trim(), port.trim()));
    }

    /** As {@link #publishName(String, String)}; the hints are ignored. */
    public static void publishName(String service, Info info, String port) throws MPIException {
        publishName(service, port);
    }

    /** Withdraws a name that this job has published, or fails with {@link MPI#ERR_SERVICE}. */
    public static void unpublishName(String service, String port) throws MPIException {
        Guard.run(() -> {
            try {
                MPI.COMM_WORLD.peer().unpublish(service.trim());
            } catch (MpiException e) {
                throw e.errorClass() == ErrorClass.NAME
                        ? Errors.of(MPI.ERR_SERVICE, String.valueOf(e.getMessage()))
                        : e;
            }
        });
    }

    /** As {@link #unpublishName(String, String)}; the hints are ignored. */
    public static void unpublishName(String service, Info info, String port) throws MPIException {
        unpublishName(service, port);
    }

    /** The port that is published under the name. It does not wait, but fails with {@link MPI#ERR_NAME}. */
    public static String lookupName(String service) throws MPIException {
        return Guard.get(() -> MPI.COMM_WORLD
                .peer()
                .lookup(service.trim())
                .orElseThrow(() -> Errors.of(MPI.ERR_NAME, "no port is published as " + service.trim())));
    }

    /** As {@link #lookupName(String)}; the hints are ignored. */
    public static String lookupName(String service, Info info) throws MPIException {
        return lookupName(service);
    }

    /**
     * Collective: has jmpiexec start a new world, of all {@code maxprocs} ranks or none. Only the root's command, arguments,
     * count and hints are read. The command {@code java} runs a main class on this rank's class path.
     *
     * @param info may set {@code host}, {@code wdir} and {@code env}
     * @param errcodes gets {@link MPI#SUCCESS} or {@link MPI#ERR_SPAWN} for each new rank
     */
    public final Intercomm spawn(
            @Nullable String command,
            String @Nullable [] argv,
            int maxprocs,
            @Nullable Info info,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        return spawn(root, () -> List.of(SpawnCommand.read(command, argv, maxprocs, info)), errcodes);
    }

    /** As {@code spawn}, for several commands whose ranks form one world, in this order. */
    public final Intercomm spawnMultiple(
            String @Nullable [] commands,
            String @Nullable [] @Nullable [] argv,
            int @Nullable [] maxprocs,
            @Nullable Info @Nullable [] info,
            int root,
            int @Nullable [] errcodes)
            throws MPIException {
        return spawn(root, () -> Spawns.programs(commands, argv, maxprocs, info), errcodes);
    }

    private Intercomm spawn(int root, Supplier<List<Spawn>> programs, int @Nullable [] errcodes) throws MPIException {
        try {
            return new Intercomm(Spawns.start(peer(), root, programs, errcodes), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }
}
