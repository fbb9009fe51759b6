package mpi;

import io.jmpi.CartComm;
import io.jmpi.GraphComm;
import io.jmpi.compat.mpj.Membership;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A group of ranks with a private space of messages. A buffer is an array, and its offset counts array elements. */
public class Comm extends CommBase {
    /** The same as {@link #Group()}. */
    public Group group;

    private final io.jmpi.Comm comm;
    private final Inbox inbox;
    private final Set<Integer> deletedKeys = ConcurrentHashMap.newKeySet();
    private volatile boolean freed;

    Comm(io.jmpi.Comm comm) {
        this.comm = comm;
        inbox = new Inbox(comm);
        group = new Group(comm.group());
    }

    io.jmpi.Comm live() {
        MPI.requireInitialized();
        if (freed) {
            throw Errors.of("the communicator has been freed");
        }
        return comm;
    }

    private Inbox inbox() {
        live();
        return inbox;
    }

    /** The number of ranks. Like {@link #Rank()}, it still answers after {@link MPI#Finalize()}. */
    public int Size() throws MPIException {
        return group.members.size();
    }

    /** The caller's rank. */
    public int Rank() throws MPIException {
        return group.members.rank();
    }

    /** The ranks as a group. */
    public Group Group() throws MPIException {
        return group;
    }

    /** {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int Compare(Comm first, Comm second) throws MPIException {
        return Errors.get(() -> Codes.of(Errors.required(first, "communicator")
                .live()
                .compare(Errors.required(second, "communicator").live())));
    }

    /** Refuses further operations; pending ones complete. It leaves the predefined communicators as they are. */
    @SuppressWarnings("ReferenceEquality")
    public void Free() throws MPIException {
        if (this != MPI.COMM_WORLD && this != MPI.COMM_SELF) {
            freed = true;
            Errors.run(comm::close);
        }
    }

    /** Whether it has been freed. */
    public boolean Is_null() {
        return freed;
    }

    /** Whether it is an {@link Intercomm}. */
    public boolean Test_inter() throws MPIException {
        return comm instanceof io.jmpi.Intercomm;
    }

    /** Collective over two disjoint communicators: joins them through their leaders, which meet in this one. */
    public Intercomm Create_intercomm(Comm local, int localLeader, int remoteLeader, int tag) throws MPIException {
        return Errors.get(() -> new Intercomm(
                Errors.required(local, "local communicator").live().intercomm(localLeader, live(), remoteLeader, tag)));
    }

    /** The {@code Integer} for {@link MPI#TAG_UB}, {@link MPI#HOST} or {@link MPI#IO}, or null once deleted. */
    public @Nullable Object Attr_get(int key) throws MPIException {
        int value = attribute(key);
        return deletedKeys.contains(key) ? null : value;
    }

    /** Deletes an attribute from this communicator. */
    public void Attr_delete(int key) throws MPIException {
        attribute(key);
        deletedKeys.add(key);
    }

    private static int attribute(int key) {
        if (key == MPI.TAG_UB) {
            return Integer.MAX_VALUE;
        }
        if (key != MPI.HOST && key != MPI.IO) {
            throw Errors.of(key + " is not the key of an attribute");
        }
        return key == MPI.HOST ? Codes.PROC_NULL : Codes.ANY;
    }

    /** Sends, and returns once the buffer may be changed. */
    public void Send(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        SendMode.STANDARD.send(live(), Region.toSend(buf, offset, count, type), dest, tag);
    }

    /** Starts {@link #Send}. */
    public Request Isend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Request(SendMode.STANDARD.start(live(), Region.toSend(buf, offset, count, type), dest, tag));
    }

    /** Prepares {@link #Send}. */
    public Prequest Send_init(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        return prepare(SendMode.STANDARD, Region.toSend(buf, offset, count, type), dest, tag);
    }

    /** Sends, and returns once a receive has matched the message. */
    public void Ssend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        SendMode.SYNCHRONOUS.send(live(), Region.toSend(buf, offset, count, type), dest, tag);
    }

    /** Starts {@link #Ssend}. */
    public Request Issend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Request(SendMode.SYNCHRONOUS.start(live(), Region.toSend(buf, offset, count, type), dest, tag));
    }

    /** Prepares {@link #Ssend}. */
    public Prequest Ssend_init(Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return prepare(SendMode.SYNCHRONOUS, Region.toSend(buf, offset, count, type), dest, tag);
    }

    /** Sends out of a copy, and so never waits for the receiver. */
    public void Bsend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        SendMode.BUFFERED.send(live(), Region.toSend(buf, offset, count, type), dest, tag);
    }

    /** Starts {@link #Bsend}. */
    public Request Ibsend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Request(SendMode.BUFFERED.start(live(), Region.toSend(buf, offset, count, type), dest, tag));
    }

    /** Prepares {@link #Bsend}. */
    public Prequest Bsend_init(Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return prepare(SendMode.BUFFERED, Region.toSend(buf, offset, count, type), dest, tag);
    }

    /** Sends to a receive that is known to be posted. */
    public void Rsend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        SendMode.READY.send(live(), Region.toSend(buf, offset, count, type), dest, tag);
    }

    /** Starts {@link #Rsend}. */
    public Request Irsend(Object buf, int offset, int count, Datatype type, int dest, int tag) throws MPIException {
        return new Request(SendMode.READY.start(live(), Region.toSend(buf, offset, count, type), dest, tag));
    }

    /** Prepares {@link #Rsend}. */
    public Prequest Rsend_init(Object buf, int offset, int count, Datatype type, int dest, int tag)
            throws MPIException {
        return prepare(SendMode.READY, Region.toSend(buf, offset, count, type), dest, tag);
    }

    private Prequest prepare(SendMode mode, Region data, int dest, int tag) {
        return new Prequest(() -> mode.start(live(), data, dest, tag));
    }

    /** Receives a message of at most {@code count} items. */
    public Status Recv(Object buf, int offset, int count, Datatype type, int source, int tag) throws MPIException {
        return inbox().receive(Region.toReceive(buf, offset, count, type), source, tag)
                .finish();
    }

    /** Starts {@link #Recv}. */
    public Request Irecv(Object buf, int offset, int count, Datatype type, int source, int tag) throws MPIException {
        return new Request(inbox().receive(Region.toReceive(buf, offset, count, type), source, tag));
    }

    /** Prepares {@link #Recv}. */
    public Prequest Recv_init(Object buf, int offset, int count, Datatype type, int source, int tag)
            throws MPIException {
        Region into = Region.toReceive(buf, offset, count, type);
        return new Prequest(() -> inbox().receive(into, source, tag));
    }

    /** Sends and receives at once, so that a ring of such calls cannot deadlock. The buffers may overlap. */
    public Status Sendrecv(
            Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        // A halo beyond the edge of a grid often lies outside its array, too.
        Region data = Region.toSend(sendbuf, sendoffset, dest == Codes.PROC_NULL ? 0 : sendcount, sendtype);
        Region into = Region.toReceive(recvbuf, recvoffset, source == Codes.PROC_NULL ? 0 : recvcount, recvtype);
        Transfer send = SendMode.STANDARD.start(live(), data.apartFrom(recvbuf), dest, sendtag);
        Status status = inbox.receive(into, source, recvtag).finish();
        send.finish();
        return status;
    }

    /** Sends the buffer, and replaces it with the message received. */
    public Status Sendrecv_replace(
            Object buf, int offset, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        return Sendrecv(buf, offset, count, type, dest, sendtag, buf, offset, count, type, source, recvtag);
    }

    /** Describes a matching message, or returns null if none has arrived. */
    public @Nullable Status Iprobe(int source, int tag) throws MPIException {
        return inbox().tryProbe(source, tag);
    }

    /** Waits for a matching message and describes it. */
    public Status Probe(int source, int tag) throws MPIException {
        return inbox().probe(source, tag);
    }

    /** The bytes that {@code Pack} needs for these items of primitives. */
    public int Pack_size(int count, Datatype type) throws MPIException {
        return Packing.size(count, Datatype.mapOf(type));
    }

    /** Copies items to a position in a byte array, and returns the position after them. */
    public int Pack(Object buf, int offset, int count, Datatype type, byte[] packed, int position) throws MPIException {
        return Errors.get(() -> Packing.pack(Region.of(buf, offset, count, type), packed, position));
    }

    /** The reverse of {@code Pack}. Objects come out in the portions in which they went in. */
    public int Unpack(byte[] packed, int position, Object buf, int offset, int count, Datatype type)
            throws MPIException {
        return Errors.get(() -> Packing.unpack(packed, position, Region.of(buf, offset, count, type)));
    }

    /** {@link MPI#CART}, {@link MPI#GRAPH} or {@link MPI#UNDEFINED}. */
    public int Topo_test() throws MPIException {
        return Codes.UNDEFINED;
    }

    /** The same as {@link MPI#Errorhandler_set}: all communicators share one handler. */
    public void Errorhandler_set(Errhandler handler) throws MPIException {
        MPI.Errorhandler_set(handler);
    }

    /** The same as {@link MPI#Errorhandler_get}. */
    public Errhandler Errorhandler_get() throws MPIException {
        return MPI.Errorhandler_get();
    }

    /** Ends the whole job with this exit code. */
    public void Abort(int code) throws MPIException {
        System.out.flush();
        Membership.world().abort(code);
    }

    /** Collective: a communicator of the same class and ranks, whose messages never match this one's. */
    @Override
    public Object clone() throws MPIException {
        return Errors.get(() -> switch (live().dup()) {
            case CartComm grid -> new Cartcomm(grid);
            case GraphComm graph -> new Graphcomm(graph);
            case io.jmpi.Intercomm inter -> new Intercomm(inter);
            case io.jmpi.Comm plain -> new Intracomm(plain);
        });
    }
}
