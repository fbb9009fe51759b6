package mpi;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Neighborhood;
import io.jmpi.Pending;
import io.jmpi.TopologyComm;
import java.nio.Buffer;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A communicator. A buffer is a primitive array or a NIO buffer, whose position and limit are ignored. The shorter form
 * of a collective works in place. A failed call ends the job unless the handler is {@link MPI#ERRORS_RETURN}.
 */
public class Comm implements Freeable, Cloneable {
    /** For {@link Intracomm#splitType}: ranks that can share memory. */
    public static final int TYPE_SHARED = 0;

    /** Null before Init, after free or Finalize, and until the first use of the result of iDup. */
    private io.jmpi.@Nullable Comm peer;

    private @Nullable Pending<io.jmpi.Comm> duplication;
    private @Nullable Request duplicationRequest;
    private Errhandler handler = Errhandler.FATAL;
    private Attributes attributes = new Attributes();
    private final KnownFailures failures = new KnownFailures();

    /** A null communicator. */
    protected Comm() {}

    Comm(io.jmpi.@Nullable Comm peer, Comm parent) {
        this(peer, parent.handler);
    }

    Comm(io.jmpi.@Nullable Comm peer, Errhandler handler) {
        this.peer = peer;
        this.handler = handler;
    }

    final void bind(io.jmpi.@Nullable Comm comm) {
        peer = comm;
    }

    final io.jmpi.Comm peer() {
        io.jmpi.Comm comm = peer;
        return comm != null ? comm : duplicate();
    }

    private io.jmpi.Comm duplicate() {
        if (duplication == null) {
            throw new MpiException(ErrorClass.COMM, "the communicator is null or has been freed");
        }
        io.jmpi.Comm comm = duplication.get();
        peer = comm;
        return comm;
    }

    final MPIException fail(RuntimeException e) {
        return Errors.fail(handler, e);
    }

    final Request request(io.jmpi.Request started) {
        return new Request(started, handler);
    }

    private static <R extends Request> R sending(R request) {
        request.sends = true;
        return request;
    }

    final io.jmpi.Comm dupPeer(@Nullable Info info) throws MPIException {
        try {
            return peer().dup(info == null ? Map.of() : info.hints());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    final <C extends Comm> C inherit(C copy) {
        ((Comm) copy).attributes = attributes.copy();
        return copy;
    }

    /** Makes a null communicator into this one's duplicate, without waiting. */
    final <C extends Comm> C startDup(C empty) throws MPIException {
        try {
            Comm copy = empty;
            Pending<io.jmpi.Comm> started = peer().nonblocking().dup();
            copy.duplication = started;
            copy.duplicationRequest = request(started);
            return inherit(empty);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** As {@link #dup()}, with an unchecked exception. */
    @Override
    public Comm clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** Collective: a communicator with the same ranks and attributes, whose messages never match this one's. */
    public Comm dup() throws MPIException {
        return inherit(new Comm(dupPeer(null), this));
    }

    /** Starts a {@link #dup()}. The result is usable once its {@link #getRequest()} has completed. */
    public Comm iDup() throws MPIException {
        return startDup(new Comm(null, this));
    }

    /** As {@link #dup()}, with the duplicate's hints. */
    public Comm dupWithInfo(Info info) throws MPIException {
        return inherit(new Comm(dupPeer(info), this));
    }

    /** The request of the {@link #iDup()} that made this communicator, or null. */
    public final @Nullable Request getRequest() {
        return duplicationRequest;
    }

    /** Whether this stands for no communicator, as after {@link #free()}. */
    public final boolean isNull() {
        return peer == null && duplication == null;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // each predefined communicator is one instance
    public final void free() throws MPIException {
        try {
            if (this == MPI.COMM_WORLD || this == MPI.COMM_SELF) {
                throw new MpiException(ErrorClass.COMM, "COMM_WORLD and COMM_SELF cannot be freed");
            }
            peer().close();
            peer = null;
            duplication = null;
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective: waits for all ranks, and frees the communicator. */
    public final void disconnect() throws MPIException {
        barrier();
        free();
    }

    /** Makes all ranks' calls on this communicator fail with {@link MPI#ERR_REVOKED}, but {@link #agree} and {@link #shrink}. */
    public final void revoke() throws MPIException {
        Guard.run(handler, () -> peer().revoke());
    }

    /** Whether this rank has revoked the communicator, or has heard that another has. */
    public final boolean isRevoked() throws MPIException {
        return Guard.get(handler, () -> peer().isRevoked());
    }

    /** Collective over the living ranks: a communicator of them, in their present order. */
    public Comm shrink() throws MPIException {
        return new Comm(shrunkPeer(), this);
    }

    final io.jmpi.Comm shrunkPeer() throws MPIException {
        return Guard.get(handler, () -> peer().shrink());
    }

    /** Collective over the living ranks: the bitwise AND of their flags. It does not fail for a death or a revocation. */
    public final int agree(int flag) throws MPIException {
        return Guard.get(handler, () -> peer().agree(flag));
    }

    /** The ranks that this one knows to have died. A later result starts with an earlier one. */
    public final Group getFailed() throws MPIException {
        return Guard.get(handler, () -> new Group(failures.update(peer())));
    }

    /**
     * Acknowledges the first so many ranks of {@link #getFailed}, and returns how many are acknowledged by now. Once all
     * are, receives from {@link MPI#ANY_SOURCE} wait again.
     */
    public final int ackFailed(int numToAck) throws MPIException {
        return Guard.get(handler, () -> failures.acknowledge(peer(), numToAck));
    }

    /** Sets what a failed call on this communicator, and on those made from it later, does. */
    public final void setErrhandler(Errhandler errhandler) throws MPIException {
        MPI.check();
        handler = Objects.requireNonNull(errhandler);
    }

    /** The present error handler. */
    public final Errhandler getErrhandler() throws MPIException {
        MPI.check();
        return handler;
    }

    /** Ends the job with this code, unless the handler is {@link MPI#ERRORS_RETURN}. */
    public void callErrhandler(int errorCode) throws MPIException {
        Errors.call(handler, errorCode);
    }

    /** A new key for attributes. */
    public static int createKeyval() throws MPIException {
        MPI.check();
        return Attributes.createKey();
    }

    /** Gives up a key. Its attributes stay until they are deleted. */
    public static void freeKeyval(int keyval) throws MPIException {
        try {
            Attributes.freeKey(keyval);
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    /** Keeps a copy of a serializable value. */
    public final void setAttr(int keyval, @Nullable Object value) throws MPIException {
        try {
            peer();
            attributes.set(keyval, value);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** A copy of the key's value, or null. */
    public final @Nullable Object getAttr(int keyval) throws MPIException {
        try {
            peer();
            Object predefined = Environment.attribute(keyval);
            return predefined != null ? predefined : attributes.get(keyval);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Deletes the key's value. */
    public final void deleteAttr(int keyval) throws MPIException {
        try {
            peer();
            attributes.delete(keyval);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The number of ranks in the caller's group. */
    public final int getSize() throws MPIException {
        try {
            return peer().size();
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The caller's rank. */
    public final int getRank() throws MPIException {
        try {
            return peer().rank();
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** One of {@link MPI#IDENT}, {@link MPI#CONGRUENT}, {@link MPI#SIMILAR} and {@link MPI#UNEQUAL}. */
    public static int compare(Comm comm1, Comm comm2) throws MPIException {
        try {
            return switch (comm1.peer().compare(comm2.peer())) {
                case IDENTICAL -> MPI.IDENT;
                case CONGRUENT -> MPI.CONGRUENT;
                case SIMILAR -> MPI.SIMILAR;
                case UNEQUAL -> MPI.UNEQUAL;
            };
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    /** Adds or replaces hints. */
    public final void setInfo(Info info) throws MPIException {
        try {
            peer().setInfo(info.hints());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** A copy of the hints. */
    public final Info getInfo() throws MPIException {
        try {
            return new Info(peer().info());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Names the communicator on this rank. */
    public final void setName(String name) throws MPIException {
        try {
            peer().setName(name);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The communicator's name on this rank. */
    public final String getName() throws MPIException {
        try {
            return peer().name();
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The caller's group. */
    public final Group getGroup() throws MPIException {
        try {
            return new Group(peer().group());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Whether this joins two groups. */
    public final boolean isInter() throws MPIException {
        try {
            return peer() instanceof io.jmpi.Intercomm;
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective over two disjoint groups: joins them. Their leaders meet in this communicator. */
    public final Intercomm createIntercomm(Comm localComm, int localLeader, int remoteLeader, int tag)
            throws MPIException {
        try {
            return new Intercomm(
                    localComm.peer().intercomm(localLeader, isNull() ? null : peer(), remoteLeader, tag), localComm);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** One of {@link MPI#CART}, {@link MPI#GRAPH}, {@link MPI#DIST_GRAPH} and {@link MPI#UNDEFINED}. */
    public final int getTopology() throws MPIException {
        try {
            return switch (peer()) {
                case io.jmpi.CartComm _ -> MPI.CART;
                case io.jmpi.GraphComm _ -> MPI.GRAPH;
                case io.jmpi.DistGraphComm _ -> MPI.DIST_GRAPH;
                default -> MPI.UNDEFINED;
            };
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Ends the whole job with this exit code. */
    public final void abort(int errorcode) throws MPIException {
        try {
            peer().abort(errorcode);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Sends a message, and returns once the buffer may be changed. */
    public final void send(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            peer().send(type.view(buf, count), dest, tag);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Starts a {@link #send}. */
    public final Request iSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            return sending(request(peer().isend(type.view(buf, count), dest, tag)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Prepares a {@link #send} that can be started many times. */
    public final Prequest sendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            return sending(new Prequest(peer().persistent().send(type.view(buf, count), dest, tag), handler));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Sends out of a copy, and so never waits for the receiver. */
    public final void bSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            peer().bsend(type.view(buf, count), dest, tag);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Starts a {@link #bSend}. */
    public final Request ibSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            return request(peer().nonblocking().bsend(type.view(buf, count), dest, tag));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Prepares a {@link #bSend} that can be started many times. */
    public final Prequest bSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            return new Prequest(peer().persistent().bsend(type.view(buf, count), dest, tag), handler);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Sends, and returns once a receive has matched. */
    public final void sSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            peer().ssend(type.view(buf, count), dest, tag);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Starts a {@link #sSend}. */
    public final Request isSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            return sending(request(peer().nonblocking().ssend(type.view(buf, count), dest, tag)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Prepares a {@link #sSend} that can be started many times. */
    public final Prequest sSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            return sending(new Prequest(peer().persistent().ssend(type.view(buf, count), dest, tag), handler));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Sends to a receive that is known to be posted. */
    public final void rSend(@Nullable Object buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            peer().rsend(type.view(buf, count), dest, tag);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Starts a {@link #rSend}. */
    public final Request irSend(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            return sending(request(peer().nonblocking().rsend(type.view(buf, count), dest, tag)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Prepares a {@link #rSend} that can be started many times. */
    public final Prequest rSendInit(Buffer buf, int count, Datatype type, int dest, int tag) throws MPIException {
        try {
            return sending(new Prequest(peer().persistent().rsend(type.view(buf, count), dest, tag), handler));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Receives a message of at most {@code count} elements. */
    public final Status recv(@Nullable Object buf, int count, Datatype type, int source, int tag) throws MPIException {
        try {
            return new Status(peer().recv(type.view(buf, count), source, tag));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Starts a {@link #recv}. */
    public final Request iRecv(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        try {
            return request(peer().irecv(type.view(buf, count), source, tag));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Prepares a {@link #recv} that can be started many times. */
    public final Prequest recvInit(Buffer buf, int count, Datatype type, int source, int tag) throws MPIException {
        try {
            return new Prequest(peer().persistent().recv(type.view(buf, count), source, tag), handler);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Sends and receives at once. */
    public final Status sendRecv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            int dest,
            int sendtag,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int source,
            int recvtag)
            throws MPIException {
        try {
            return new Status(peer().sendrecv(
                            Snapshots.apart(sendtype.view(sendbuf, sendcount), sendbuf, recvbuf),
                            dest,
                            sendtag,
                            recvtype.view(recvbuf, recvcount),
                            source,
                            recvtag));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Sends the buffer and replaces it with the message received. */
    public final Status sendRecvReplace(
            @Nullable Object buf, int count, Datatype type, int dest, int sendtag, int source, int recvtag)
            throws MPIException {
        try {
            return new Status(peer().sendrecv(type.view(buf, count), dest, sendtag, source, recvtag));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Waits for a matching message and describes it. */
    public final Status probe(int source, int tag) throws MPIException {
        try {
            return new Status(peer().probe(source, tag));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Describes a matching message, or returns null if none has arrived. */
    public final @Nullable Status iProbe(int source, int tag) throws MPIException {
        try {
            io.jmpi.Status found = peer().tryProbe(source, tag).orElse(null);
            return found == null ? null : new Status(found);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Packs elements at a position, and returns the position after them. */
    public final int pack(@Nullable Object inbuf, int incount, Datatype type, byte[] outbuf, int position)
            throws MPIException {
        try {
            return position
                    + (int) type.view(inbuf, incount)
                            .pack(Buf.of(outbuf).slice(position, (long) outbuf.length - position));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Unpacks elements from a position, and returns the position after them. */
    public final int unpack(byte[] inbuf, int position, @Nullable Object outbuf, int outcount, Datatype type)
            throws MPIException {
        try {
            return position
                    + (int) type.view(outbuf, outcount)
                            .unpack(Buf.of(inbuf).slice(position, (long) inbuf.length - position));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The bytes that {@link #pack} takes for these elements. */
    public final int packSize(int incount, Datatype type) throws MPIException {
        try {
            long bytes = Math.multiplyExact(type.type().size(), incount);
            if (incount < 0 || bytes > Integer.MAX_VALUE) {
                throw new MpiException(ErrorClass.COUNT, "no array can hold " + incount + " packed elements");
            }
            return (int) bytes;
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Returns once every rank has called it. */
    public final void barrier() throws MPIException {
        try {
            peer().barrier();
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code barrier}. */
    public final Request iBarrier() throws MPIException {
        try {
            return request(peer().nonblocking().barrier());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Copies the root's buffer to every rank. */
    public final void bcast(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        try {
            boolean isText = (type.equals(MPI.BYTE) || type.equals(MPI.CHAR)) && this instanceof Intracomm;
            peer().bcast(
                            root == MPI.PROC_NULL
                                    ? nothing()
                                    : type.view(buf, isText ? textLength(count, root) : count),
                            root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Programs broadcast a string into buffers that are merely long enough. MPI forbids it, but Open MPI lets it pass. */
    private int textLength(int count, int root) {
        return Math.min(count, peer().bcastInt(count, root));
    }

    /** The nonblocking form of {@code bcast}. */
    public final Request iBcast(Buffer buf, int count, Datatype type, int root) throws MPIException {
        try {
            return request(peer().nonblocking().bcast(root == MPI.PROC_NULL ? nothing() : type.view(buf, count), root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collects each rank's block at the root, in rank order. */
    public final void gather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            peer().gather(
                            Snapshots.apart(memberBlock(sendbuf, sendcount, sendtype, root), sendbuf, recvbuf),
                            isRoot(root) ? all(recvbuf, recvcount, recvtype) : null,
                            root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code gather}. */
    public final Request iGather(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .gather(
                            memberBlock(sendbuf, sendcount, sendtype, root),
                            isRoot(root) ? all(recvbuf, recvcount, recvtype) : null,
                            root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Gathers in place: the root passes all blocks, and other ranks their own. */
    public final void gather(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        try {
            peer().gather(isRoot(root) ? all(buf, count, type) : type.view(buf, count), root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code gather}. */
    public final Request iGather(Buffer buf, int count, Datatype type, int root) throws MPIException {
        try {
            return request(
                    peer().nonblocking().gather(isRoot(root) ? all(buf, count, type) : type.view(buf, count), root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Gathers blocks of different lengths. */
    public final void gatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            peer().gatherv(
                            Snapshots.apart(memberBlock(sendbuf, sendcount, sendtype, root), sendbuf, recvbuf),
                            isRoot(root) ? recvtype.blocks(recvbuf, recvcount, displs, peers()) : null,
                            root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code gatherv}. */
    public final Request iGatherv(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .gatherv(
                            memberBlock(sendbuf, sendcount, sendtype, root),
                            isRoot(root) ? recvtype.blocks(recvbuf, recvcount, displs, peers()) : null,
                            root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The root's side of an in-place gather of blocks of different lengths. */
    public final void gatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        try {
            peer().gatherv(recvtype.blocks(recvbuf, recvcount, displs, peers()), root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code gatherv}. */
    public final Request iGatherv(Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype, int root)
            throws MPIException {
        try {
            return request(peer().nonblocking().gatherv(recvtype.blocks(recvbuf, recvcount, displs, peers()), root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The other ranks' side of a gather of blocks of different lengths. */
    public final void gatherv(@Nullable Object sendbuf, int sendcount, Datatype sendtype, int root)
            throws MPIException {
        try {
            peer().gatherv(memberBlock(sendbuf, sendcount, sendtype, root), null, root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code gatherv}. */
    public final Request iGatherv(Buffer sendbuf, int sendcount, Datatype sendtype, int root) throws MPIException {
        try {
            return request(peer().nonblocking().gatherv(memberBlock(sendbuf, sendcount, sendtype, root), null, root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Hands block i of the root's buffer to rank i. */
    public final void scatter(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            peer().scatter(
                            isRoot(root) ? Snapshots.apart(all(sendbuf, sendcount, sendtype), sendbuf, recvbuf) : null,
                            memberBlock(recvbuf, recvcount, recvtype, root),
                            root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code scatter}. */
    public final Request iScatter(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .scatter(
                            isRoot(root) ? all(sendbuf, sendcount, sendtype) : null,
                            memberBlock(recvbuf, recvcount, recvtype, root),
                            root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Scatters in place: the root passes all blocks, and other ranks their own. */
    public final void scatter(@Nullable Object buf, int count, Datatype type, int root) throws MPIException {
        try {
            peer().scatter(isRoot(root) ? all(buf, count, type) : type.view(buf, count), root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code scatter}. */
    public final Request iScatter(Buffer buf, int count, Datatype type, int root) throws MPIException {
        try {
            return request(
                    peer().nonblocking().scatter(isRoot(root) ? all(buf, count, type) : type.view(buf, count), root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Scatters blocks of different lengths. */
    public final void scatterv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            peer().scatterv(
                            isRoot(root)
                                    ? sendtype.blocks(
                                            Snapshots.arrayApart(sendbuf, recvbuf), sendcount, displs, peers())
                                    : null,
                            memberBlock(recvbuf, recvcount, recvtype, root),
                            root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code scatterv}. */
    public final Request iScatterv(
            Buffer sendbuf,
            int[] sendcount,
            int[] displs,
            Datatype sendtype,
            Buffer recvbuf,
            int recvcount,
            Datatype recvtype,
            int root)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .scatterv(
                            isRoot(root)
                                    ? sendtype.blocks(
                                            Snapshots.arrayApart(sendbuf, recvbuf), sendcount, displs, peers())
                                    : null,
                            memberBlock(recvbuf, recvcount, recvtype, root),
                            root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The root's side of an in-place scatter of blocks of different lengths. */
    public final void scatterv(@Nullable Object sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        try {
            peer().scatterv(sendtype.blocks(sendbuf, sendcount, displs, peers()), root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code scatterv}. */
    public final Request iScatterv(Buffer sendbuf, int[] sendcount, int[] displs, Datatype sendtype, int root)
            throws MPIException {
        try {
            return request(peer().nonblocking().scatterv(sendtype.blocks(sendbuf, sendcount, displs, peers()), root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The other ranks' side of a scatter of blocks of different lengths. */
    public final void scatterv(@Nullable Object recvbuf, int recvcount, Datatype recvtype, int root)
            throws MPIException {
        try {
            peer().scatterv(null, memberBlock(recvbuf, recvcount, recvtype, root), root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code scatterv}. */
    public final Request iScatterv(Buffer recvbuf, int recvcount, Datatype recvtype, int root) throws MPIException {
        try {
            return request(peer().nonblocking().scatterv(null, memberBlock(recvbuf, recvcount, recvtype, root), root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collects each rank's block on every rank. */
    public final void allGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        try {
            peer().allgather(
                            Snapshots.apart(sendtype.view(sendbuf, sendcount), sendbuf, recvbuf),
                            all(recvbuf, recvcount, recvtype));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code allGather}. */
    public final Request iAllGather(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .allgather(sendtype.view(sendbuf, sendcount), all(recvbuf, recvcount, recvtype)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Gathers on every rank in place. */
    public final void allGather(@Nullable Object buf, int count, Datatype type) throws MPIException {
        try {
            peer().allgather(all(buf, count, type));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code allGather}. */
    public final Request iAllGather(Buffer buf, int count, Datatype type) throws MPIException {
        try {
            return request(peer().nonblocking().allgather(all(buf, count, type)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Gathers blocks of different lengths on every rank. */
    public final void allGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        try {
            peer().allgatherv(
                            Snapshots.apart(sendtype.view(sendbuf, sendcount), sendbuf, recvbuf),
                            recvtype.blocks(recvbuf, recvcount, displs, peers()));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code allGatherv}. */
    public final Request iAllGatherv(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .allgatherv(
                            sendtype.view(sendbuf, sendcount), recvtype.blocks(recvbuf, recvcount, displs, peers())));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Gathers blocks of different lengths on every rank, in place. */
    public final void allGatherv(@Nullable Object recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        try {
            peer().allgatherv(recvtype.blocks(recvbuf, recvcount, displs, peers()));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code allGatherv}. */
    public final Request iAllGatherv(Buffer recvbuf, int[] recvcount, int[] displs, Datatype recvtype)
            throws MPIException {
        try {
            return request(peer().nonblocking().allgatherv(recvtype.blocks(recvbuf, recvcount, displs, peers())));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Sends block j of rank i to block i of rank j. */
    public final void allToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        try {
            peer().alltoall(
                            Snapshots.apart(all(sendbuf, sendcount, sendtype), sendbuf, recvbuf),
                            all(recvbuf, recvcount, recvtype));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code allToAll}. */
    public final Request iAllToAll(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .alltoall(all(sendbuf, sendcount, sendtype), all(recvbuf, recvcount, recvtype)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Exchanges blocks of different lengths. */
    public final void allToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        try {
            peer().alltoallv(
                            sendtype.blocks(Snapshots.arrayApart(sendbuf, recvbuf), sendcount, sdispls, peers()),
                            recvtype.blocks(recvbuf, recvcount, rdispls, peers()));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code allToAllv}. */
    public final Request iAllToAllv(
            Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .alltoallv(
                            sendtype.blocks(Snapshots.arrayApart(sendbuf, recvbuf), sendcount, sdispls, peers()),
                            recvtype.blocks(recvbuf, recvcount, rdispls, peers())));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Exchanges blocks of different types, whose displacements are in bytes. */
    public final void allToAllw(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        try {
            peer().alltoallw(
                            Layouts.typed(
                                    Snapshots.arrayApart(sendbuf, recvbuf), sendcount, sdispls, sendtypes, peers()),
                            Layouts.typed(recvbuf, recvcount, rdispls, recvtypes, peers()));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The same for NIO buffers, which is the form that classes compiled against Open MPI 4 link to. */
    public final void allToAllw(
            Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        allToAllw((Object) sendbuf, sendcount, sdispls, sendtypes, recvbuf, recvcount, rdispls, recvtypes);
    }

    /** The nonblocking form of {@code allToAllw}. */
    public final Request iAllToAllw(
            Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype[] sendtypes,
            Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype[] recvtypes)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .alltoallw(
                            Layouts.typed(
                                    Snapshots.arrayApart(sendbuf, recvbuf), sendcount, sdispls, sendtypes, peers()),
                            Layouts.typed(recvbuf, recvcount, rdispls, recvtypes, peers())));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Sends one block to all neighbours, and collects theirs. */
    public final void neighborAllGather(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        try {
            neighborhood()
                    .allgather(
                            Snapshots.apart(sendtype.view(sendbuf, sendcount), sendbuf, recvbuf),
                            recvtype.view(
                                    recvbuf,
                                    0,
                                    (long) recvcount * neighborhood().sources().length));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code neighborAllGather}. */
    public final Request iNeighborAllGather(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        try {
            return request(neighborhood()
                    .nonblocking()
                    .allgather(
                            sendtype.view(sendbuf, sendcount),
                            recvtype.view(
                                    recvbuf,
                                    0,
                                    (long) recvcount * neighborhood().sources().length)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Gathers blocks of different lengths from the neighbours. */
    public final void neighborAllGatherv(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        try {
            neighborhood()
                    .allgatherv(
                            Snapshots.apart(sendtype.view(sendbuf, sendcount), sendbuf, recvbuf),
                            recvtype.blocks(
                                    recvbuf, recvcount, displs, neighborhood().sources().length));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code neighborAllGatherv}. */
    public final Request iNeighborAllGatherv(
            Buffer sendbuf,
            int sendcount,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcount,
            int[] displs,
            Datatype recvtype)
            throws MPIException {
        try {
            return request(neighborhood()
                    .nonblocking()
                    .allgatherv(
                            sendtype.view(sendbuf, sendcount),
                            recvtype.blocks(
                                    recvbuf, recvcount, displs, neighborhood().sources().length)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Exchanges one block with each neighbour. */
    public final void neighborAllToAll(
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype)
            throws MPIException {
        try {
            neighborhood()
                    .alltoall(
                            Snapshots.apart(
                                    sendtype.view(
                                            sendbuf,
                                            0,
                                            (long) sendcount * neighborhood().destinations().length),
                                    sendbuf,
                                    recvbuf),
                            recvtype.view(
                                    recvbuf,
                                    0,
                                    (long) recvcount * neighborhood().sources().length));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code neighborAllToAll}. */
    public final Request iNeighborAllToAll(
            Buffer sendbuf, int sendcount, Datatype sendtype, Buffer recvbuf, int recvcount, Datatype recvtype)
            throws MPIException {
        try {
            return request(neighborhood()
                    .nonblocking()
                    .alltoall(
                            sendtype.view(
                                    sendbuf,
                                    0,
                                    (long) sendcount * neighborhood().destinations().length),
                            recvtype.view(
                                    recvbuf,
                                    0,
                                    (long) recvcount * neighborhood().sources().length)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Exchanges blocks of different lengths with the neighbours. */
    public final void neighborAllToAllv(
            @Nullable Object sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        try {
            neighborhood()
                    .alltoallv(
                            sendtype.blocks(
                                    Snapshots.arrayApart(sendbuf, recvbuf),
                                    sendcount,
                                    sdispls,
                                    neighborhood().destinations().length),
                            recvtype.blocks(
                                    recvbuf, recvcount, rdispls, neighborhood().sources().length));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code neighborAllToAllv}. */
    public final Request iNeighborAllToAllv(
            Buffer sendbuf,
            int[] sendcount,
            int[] sdispls,
            Datatype sendtype,
            Buffer recvbuf,
            int[] recvcount,
            int[] rdispls,
            Datatype recvtype)
            throws MPIException {
        try {
            return request(neighborhood()
                    .nonblocking()
                    .alltoallv(
                            sendtype.blocks(
                                    Snapshots.arrayApart(sendbuf, recvbuf),
                                    sendcount,
                                    sdispls,
                                    neighborhood().destinations().length),
                            recvtype.blocks(
                                    recvbuf, recvcount, rdispls, neighborhood().sources().length)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Combines all ranks' elements at the root. */
    public final void reduce(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        try {
            peer().reduce(
                            Snapshots.apart(
                                    root < 0 ? type.operand(null, 0) : type.operand(sendbuf, count), sendbuf, recvbuf),
                            isRoot(root) ? type.operand(recvbuf, count) : null,
                            op.peer(type),
                            root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code reduce}. */
    public final Request iReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op, int root)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .reduce(
                            root < 0 ? type.operand(null, 0) : type.operand(sendbuf, count),
                            isRoot(root) ? type.operand(recvbuf, count) : null,
                            op.peer(type),
                            root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Reduces in place: the result replaces the root's elements. */
    public final void reduce(@Nullable Object buf, int count, Datatype type, Op op, int root) throws MPIException {
        try {
            peer().reduce(type.operand(buf, count), op.peer(type), root);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code reduce}. */
    public final Request iReduce(Buffer buf, int count, Datatype type, Op op, int root) throws MPIException {
        try {
            return request(peer().nonblocking().reduce(type.operand(buf, count), op.peer(type), root));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Combines all ranks' elements on every rank. */
    public final void allReduce(@Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            peer().allreduce(
                            Snapshots.apart(type.operand(sendbuf, count), sendbuf, recvbuf),
                            type.operand(recvbuf, count),
                            op.peer(type));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code allReduce}. */
    public final Request iAllReduce(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .allreduce(type.operand(sendbuf, count), type.operand(recvbuf, count), op.peer(type)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Reduces on every rank in place. */
    public final void allReduce(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        try {
            peer().allreduce(type.operand(buf, count), op.peer(type));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code allReduce}. */
    public final Request iAllReduce(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        try {
            return request(peer().nonblocking().allreduce(type.operand(buf, count), op.peer(type)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Combines all ranks' elements, and hands {@code counts[i]} of them to rank i. */
    public final void reduceScatter(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int[] counts, Datatype type, Op op)
            throws MPIException {
        try {
            peer().reduceScatterv(
                            shares(sendbuf, counts, type, Snapshots.shareMemory(sendbuf, recvbuf)),
                            type.operand(recvbuf, counts[peer().rank()]),
                            op.peer(type));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code reduceScatter}. */
    public final Request iReduceScatter(Buffer sendbuf, Buffer recvbuf, int[] counts, Datatype type, Op op)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .reduceScatterv(
                            shares(sendbuf, counts, type, Snapshots.shareMemory(sendbuf, recvbuf)),
                            type.operand(recvbuf, counts[peer().rank()]),
                            op.peer(type)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Reduces and scatters in place: the result replaces the start of the buffer. */
    public final void reduceScatter(@Nullable Object buf, int[] counts, Datatype type, Op op) throws MPIException {
        try {
            peer().reduceScatterv(
                            shares(buf, counts, type, true), type.operand(buf, counts[peer().rank()]), op.peer(type));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code reduceScatter}. */
    public final Request iReduceScatter(Buffer buf, int[] counts, Datatype type, Op op) throws MPIException {
        try {
            return request(peer().nonblocking()
                    .reduceScatterv(
                            shares(buf, counts, type, true), type.operand(buf, counts[peer().rank()]), op.peer(type)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Combines all ranks' elements, and hands {@code count} of them to each rank. */
    public final void reduceScatterBlock(
            @Nullable Object sendbuf, @Nullable Object recvbuf, int count, Datatype type, Op op) throws MPIException {
        try {
            peer().reduceScatter(
                            Snapshots.apart(
                                    type.operand(sendbuf, Layouts.count((long) count * peer().size())),
                                    sendbuf,
                                    recvbuf),
                            type.operand(recvbuf, count),
                            op.peer(type));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code reduceScatterBlock}. */
    public final Request iReduceScatterBlock(Buffer sendbuf, Buffer recvbuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            return request(peer().nonblocking()
                    .reduceScatter(
                            type.operand(sendbuf, Layouts.count((long) count * peer().size())),
                            type.operand(recvbuf, count),
                            op.peer(type)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Reduces and scatters equal blocks in place: the result replaces the start of the buffer. */
    public final void reduceScatterBlock(@Nullable Object buf, int count, Datatype type, Op op) throws MPIException {
        try {
            peer().reduceScatter(
                            Snapshots.of(type.operand(buf, Layouts.count((long) count * peer().size()))),
                            type.operand(buf, count),
                            op.peer(type));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The nonblocking form of {@code reduceScatterBlock}. */
    public final Request iReduceScatterBlock(Buffer buf, int count, Datatype type, Op op) throws MPIException {
        try {
            return request(peer().nonblocking()
                    .reduceScatter(
                            Snapshots.of(type.operand(buf, Layouts.count((long) count * peer().size()))),
                            type.operand(buf, count),
                            op.peer(type)));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Sets each element of {@code inOutBuf} to {@code inBuf op inOutBuf}, without a message. */
    public static void reduceLocal(@Nullable Object inBuf, @Nullable Object inOutBuf, int count, Datatype type, Op op)
            throws MPIException {
        try {
            op.peer(type)
                    .reduce(
                            Snapshots.apart(type.operand(inBuf, count), inBuf, inOutBuf),
                            type.operand(inOutBuf, count));
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    /** The number of blocks in a collective. */
    private int peers() {
        return this instanceof Intercomm ? ((io.jmpi.Intercomm) peer()).remoteSize() : peer().size();
    }

    private boolean isRoot(int root) {
        return root == (this instanceof Intercomm ? MPI.ROOT : peer().rank());
    }

    private Buf<Object> all(@Nullable Object buf, int count, Datatype type) {
        return type.view(buf, 0, (long) count * peers());
    }

    /** The root's group of an intercommunicator has no blocks of its own, and may pass anything. */
    private static Buf<Object> memberBlock(@Nullable Object buf, int count, Datatype type, int root) {
        return root < 0 ? nothing() : type.view(buf, count);
    }

    private static Buf<Object> nothing() {
        return MPI.BYTE.view(null, 0);
    }

    private Blocks<Object> shares(@Nullable Object buf, int[] counts, Datatype type, boolean overwritten) {
        return Layouts.shares(buf, counts, type, peer().size(), overwritten);
    }

    private Neighborhood neighborhood() {
        if (peer() instanceof TopologyComm topology) {
            return topology.neighborhood();
        }
        throw new MpiException(ErrorClass.TOPOLOGY, "the communicator has no topology, and so no neighbours");
    }
}
