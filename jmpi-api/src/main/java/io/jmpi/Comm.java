package io.jmpi;

import io.jmpi.patterns.ExactSum;
import io.jmpi.patterns.LineShare;
import io.jmpi.patterns.Redistribution;
import io.jmpi.spi.RuntimeComm;
import java.lang.foreign.Arena;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BinaryOperator;
import java.util.function.IntUnaryOperator;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks with a private space of messages.
 *
 * <p>Messages from one sender match in the order in which they were started, and receives in the order in which they
 * were posted. Tags run from 0 to {@link Integer#MAX_VALUE}. Every rank must start a communicator's collective
 * operations in the same order. Blocking calls defer an interrupt until they return.
 *
 * <p>Objects travel through {@link Codec#standard()} or a given codec. If a rank's value, codec or operator fails in a
 * collective, that rank throws, and so does every rank whose result depends on it.
 */
public interface Comm extends AutoCloseable {
    /** As a source: matches any sender. */
    int ANY_SOURCE = -1;

    /** As a receive's tag: matches any tag. */
    int ANY_TAG = -1;

    /** As a peer: nobody. The operation completes at once and moves no data. */
    int PROC_NULL = -2;

    /** As the colour in {@link #split}: this rank joins no part. */
    int UNDEFINED = -32766;

    /** The caller's rank, from 0 to {@code size() - 1}. */
    int rank();

    /** The number of ranks. */
    int size();

    /** The ranks as a group. */
    Group group();

    /** The operations in the form that starts at once and returns a request. */
    Nonblocking nonblocking();

    /** The operations in the form that is prepared once and started many times. */
    Operations<PersistentRequest> persistent();

    /**
     * Collective: the scatter and broadcast from these senders to these receivers, with every block sent straight to its
     * receiver. All ranks pass the same arrays, whose order is that of the blocks; otherwise all throw.
     */
    ManyToMany manyToMany(int[] senders, int[] receivers);

    /**
     * Collective: the scatter and broadcast that follow a file from {@code jmpi schedule}, whose CPUs are the ranks.
     * Blocks are in ascending order of rank. Every rank reads the file, and all throw if one finds it missing, damaged,
     * made for another number of ranks or unlike the others'.
     */
    ManyToMany manyToMany(Path scheduleFile);

    /** Sends a message, and returns once the data may be changed. That can be before or after it is received. */
    void send(Buf<?> data, int dest, int tag);

    /** Sends synchronously: returns only once a receive has matched the message. */
    void ssend(Buf<?> data, int dest, int tag);

    /**
     * Sends out of a copy, and so never waits for the receiver. The message is delivered even if the session closes next.
     * Throws {@link ErrorClass#BUFFER} if the copy would pass the {@linkplain #setBufferLimit limit}.
     */
    void bsend(Buf<?> data, int dest, int tag);

    /** Sends to a receive that is known to be posted. It behaves as {@code send} does, even if none is. */
    void rsend(Buf<?> data, int dest, int tag);

    /**
     * Bounds the copies that this rank holds for {@link #bsend}, over all communicators. Each counts for its bytes and 256
     * more until it has left. The limit starts at 256 MiB, and reserves no memory.
     */
    void setBufferLimit(long bytes);

    /** Waits until this rank's buffered messages have left, on all communicators, and throws if one was lost. */
    void flushBuffered();

    /** Receives a message of at most {@code data.count()} elements, of the same type unless one side uses bytes. */
    Status recv(Buf<?> data, int source, int tag);

    /** Sends and receives at once, so that a ring of such calls cannot deadlock. */
    Status sendrecv(Buf<?> outgoing, int dest, int sendTag, Buf<?> incoming, int source, int recvTag);

    /** Sends the data and replaces it with the message received, at the price of a temporary copy. */
    Status sendrecv(Buf<?> data, int dest, int sendTag, int source, int recvTag);

    /** Short for {@code nonblocking().send(data, dest, tag)}. */
    Request isend(Buf<?> data, int dest, int tag);

    /** Short for {@code nonblocking().recv(data, source, tag)}. */
    Request irecv(Buf<?> data, int source, int tag);

    /**
     * The program's own work as a request of this rank, which can be awaited together with others. It ends when the future does,
     * with the future's value or failure. If that value is a {@link Status}, it is the request's too. Cancelling either
     * cancels both, and {@code get} then throws as the future's {@code join} does.
     */
    <T extends @Nullable Object> Pending<T> requestOf(CompletableFuture<T> work);

    /** Waits for a matching message and describes it. Another thread may receive it first: see {@link #claim}. */
    Status probe(int source, int tag);

    /** Describes a matching message if one has arrived. */
    Optional<Status> tryProbe(int source, int tag);

    /** Waits for a matching message and takes it out of matching, as {@code MPI_Mprobe} does. */
    Message claim(int source, int tag);

    /** Claims a matching message if one has arrived. */
    Optional<Message> tryClaim(int source, int tag);

    /** Returns once every rank has called it. */
    void barrier();

    /** Copies the root's data to every rank. */
    void bcast(Buf<?> data, int root);

    /** Combines all ranks' data into the root's result, which may be null elsewhere. */
    <A> void reduce(Buf<A> data, @Nullable Buf<A> result, Op<? super A> op, int root);

    /** Reduces in place: the result replaces the root's data, and other ranks' data is only read. */
    <A> void reduce(Buf<A> data, Op<? super A> op, int root);

    /** Combines all ranks' data into every rank's result. */
    <A> void allreduce(Buf<A> data, Buf<A> result, Op<? super A> op);

    /** Reduces in place: the result replaces every rank's data. */
    <A> void allreduce(Buf<A> data, Op<? super A> op);

    /** Collects each rank's block, in rank order, in the root's {@code all}, which may be null elsewhere. */
    <A> void gather(Buf<A> block, @Nullable Buf<A> all, int root);

    /** Gathers in place: the root passes all blocks with its own filled in, and other ranks pass their block. */
    void gather(Buf<?> data, int root);

    /** Hands block i of the root's {@code all}, which may be null elsewhere, to rank i. */
    <A> void scatter(@Nullable Buf<A> all, Buf<A> block, int root);

    /** Scatters in place: the root passes all blocks and keeps them, and other ranks pass their block. */
    void scatter(Buf<?> data, int root);

    /** Collects each rank's block, in rank order, on every rank. */
    <A> void allgather(Buf<A> block, Buf<A> all);

    /** Gathers on every rank in place: each has filled in its own block. */
    void allgather(Buf<?> all);

    /** Sends block j of rank i's outgoing data to block i of rank j's incoming data. */
    <A> void alltoall(Buf<A> outgoing, Buf<A> incoming);

    /** Exchanges blocks in place, at the price of a temporary copy. */
    void alltoall(Buf<?> data);

    /** As {@code gather}, with blocks of different lengths. */
    <A> void gatherv(Buf<A> block, @Nullable Blocks<A> all, int root);

    /** Gathers in place: each rank's data is its own block. Ranks other than the root may use the other form. */
    void gatherv(Blocks<?> all, int root);

    /** As {@code scatter}, with blocks of different lengths. */
    <A> void scatterv(@Nullable Blocks<A> all, Buf<A> block, int root);

    /** Scatters in place: each rank receives into its own block. Ranks other than the root may use the other form. */
    void scatterv(Blocks<?> all, int root);

    /** As {@code allgather}, with blocks of different lengths. */
    <A> void allgatherv(Buf<A> block, Blocks<A> all);

    /** Gathers on every rank in place: each has filled in its own block. */
    void allgatherv(Blocks<?> all);

    /** As {@code alltoall}, with blocks of different lengths. */
    <A> void alltoallv(Blocks<A> outgoing, Blocks<A> incoming);

    /** Exchanges blocks in place, at the price of a temporary copy. */
    void alltoallv(Blocks<?> data);

    /** As {@code alltoallv}, with one buffer for each rank each way. The buffers may be of any types, and lie anywhere. */
    void alltoallw(List<? extends Buf<?>> outgoing, List<? extends Buf<?>> incoming);

    /** Exchanges the buffers' contents in place, at the price of a temporary copy. */
    void alltoallw(List<? extends Buf<?>> data);

    /** Combines all ranks' data, and hands block i of it, of equal blocks, to rank i. */
    <A> void reduceScatter(Buf<A> data, Buf<A> result, Op<? super A> op);

    /** Reduces and scatters in place: a rank's result replaces its own block, not the start of the data as in C. */
    <A> void reduceScatter(Buf<A> data, Op<? super A> op);

    /** As {@code reduceScatter}, with blocks of different lengths, the same on all ranks and with no gaps. */
    <A> void reduceScatterv(Blocks<A> data, Buf<A> result, Op<? super A> op);

    /** Reduces and scatters in place: a rank's result replaces its own block. */
    <A> void reduceScatterv(Blocks<A> data, Op<? super A> op);

    /** Gives rank i the combined data of ranks 0 to i. */
    <A> void scan(Buf<A> data, Buf<A> result, Op<? super A> op);

    /** Scans in place. */
    <A> void scan(Buf<A> data, Op<? super A> op);

    /** Gives rank i the combined data of ranks 0 to i - 1. Rank 0's result is left as it is. */
    <A> void exscan(Buf<A> data, Buf<A> result, Op<? super A> op);

    /** Scans exclusively in place. */
    <A> void exscan(Buf<A> data, Op<? super A> op);

    /** Gathers blocks of any length into a new array, which is empty except at the root. Costs a gather of the counts. */
    <A> Gathered<A> gathered(Buf<A> block, int root);

    /** Gathers blocks of any length into a new array on every rank. Costs an allgather of the counts. */
    <A> Gathered<A> allgathered(Buf<A> block);

    /** As {@code alltoallv}, into a new array. Costs an alltoall of the counts. */
    <A> Gathered<A> exchanged(Blocks<A> outgoing);

    /** Returns this rank's block of the root's {@code all} in a new array. Costs a scatter of the counts. */
    <A> A scattered(@Nullable Blocks<A> all, Datatype<A> type, int root);

    /** Returns the root's data, of any length, in a new array on every rank. Costs a broadcast of the count. */
    <A> A broadcasted(@Nullable Buf<A> data, Datatype<A> type, int root);

    /**
     * Collective: sends each element to the rank that owns it, and returns those that this rank owns. They are in the order of
     * their senders' ranks, and then in the order that they had there.
     *
     * @param ownerOfIndex gives a rank for each index of the buffer, once
     */
    default <A> Gathered<A> redistributed(Buf<A> elements, IntUnaryOperator ownerOfIndex) {
        try (Phase _ = RuntimeComm.asOneCall(this, "redistributed")) {
            return Redistribution.ofElements(this, elements, ownerOfIndex);
        }
    }

    /** As {@link #redistributed(Buf, IntUnaryOperator)}, for records that {@link Buf#of(Record[])} takes. */
    default <R extends Record> R[] redistributed(R[] records, ToIntFunction<? super R> owner) {
        try (Phase _ = RuntimeComm.asOneCall(this, "redistributed")) {
            return Redistribution.ofRecords(this, records, owner);
        }
    }

    /** As {@link #redistributed(Buf, IntUnaryOperator)}, for objects. The list that it returns holds copies, and may be changed. */
    default <T extends @Nullable Object> List<T> redistributedObjects(
            Collection<? extends T> values, ToIntFunction<? super T> owner) {
        return this.<T>redistributedObjects(values, owner, Codec.<T>standard());
    }

    /** As {@link #redistributedObjects(Collection, ToIntFunction)}, with this codec for the elements. */
    default <T extends @Nullable Object> List<T> redistributedObjects(
            Collection<? extends T> values, ToIntFunction<? super T> owner, Codec<T> codec) {
        try (Phase _ = RuntimeComm.asOneCall(this, "redistributedObjects")) {
            return Redistribution.<T>ofObjects(this, values, owner, codec);
        }
    }

    /**
     * Collective: this rank's share of the lines of a UTF-8 file. In rank order, the shares are all its lines, and each has about
     * as many bytes. Lines end with LF, CRLF or CR, and a byte order mark is dropped. The stream reads as it is used: close it.
     *
     * @throws MpiException on all ranks if one cannot open the file, or finds it of another size
     */
    default Stream<String> lines(Path file) {
        return lines(file, StandardCharsets.UTF_8);
    }

    /** As {@link #lines(Path)}, in a charset that has ASCII's line ends, which UTF-16 has not. */
    default Stream<String> lines(Path file, Charset charset) {
        try (Phase _ = RuntimeComm.asOneCall(this, "lines")) {
            return LineShare.open(this, file, charset);
        }
    }

    /**
     * Collective: the sum of all ranks' elements, computed exactly and rounded once. So it does not depend on their order, or on
     * how many ranks share them. It is NaN if an element is, or if infinities of both signs meet. A sum of zero is positive.
     */
    default double exactSum(Buf<double[]> mine) {
        try (Phase _ = RuntimeComm.asOneCall(this, "exactSum")) {
            return ExactSum.of(this, mine);
        }
    }

    /** Returns the root's value on every rank. */
    int bcastInt(int value, int root);

    /** Returns the root's value on every rank. */
    long bcastLong(long value, int root);

    /** Returns the root's value on every rank. */
    double bcastDouble(double value, int root);

    /** Combines one value from each rank, and returns the result on all. */
    int allreduce(int value, Op<?> op);

    /** Combines one value from each rank, and returns the result on all. */
    long allreduce(long value, Op<?> op);

    /** Combines one value from each rank, and returns the result on all. */
    float allreduce(float value, Op<?> op);

    /** Combines one value from each rank, and returns the result on all. */
    double allreduce(double value, Op<?> op);

    /** Combines one value from each rank, and returns the result on all. */
    boolean allreduce(boolean value, Op<?> op);

    /** Sends an object of any size as one message. If it cannot be encoded, nothing is sent. */
    default <T extends @Nullable Object> void sendObject(T value, int dest, int tag) {
        this.<T>sendObject(value, dest, tag, Codec.<T>standard());
    }

    /** As {@link #sendObject(Object, int, int)}, through this codec. */
    <T extends @Nullable Object> void sendObject(T value, int dest, int tag, Codec<T> codec);

    /** Receives an object, or null from {@link Comm#PROC_NULL}. To learn its source and tag, use {@link Comm#claim}. */
    @SuppressWarnings("TypeParameterUnusedInFormals") // the caller knows what was sent
    default <T extends @Nullable Object> T recvObject(int source, int tag) {
        return this.<T>recvObject(source, tag, Codec.<T>standard());
    }

    /** As {@link #recvObject(int, int)}, through this codec. */
    <T extends @Nullable Object> T recvObject(int source, int tag, Codec<T> codec);

    /** Returns the root's value: itself at the root, and a copy elsewhere. */
    default <T extends @Nullable Object> T bcastObject(@Nullable T value, int root) {
        return this.<T>bcastObject(value, root, Codec.<T>standard());
    }

    /** As {@link #bcastObject(Object, int)}, through this codec. */
    <T extends @Nullable Object> T bcastObject(@Nullable T value, int root, Codec<T> codec);

    /** Returns copies of all ranks' values in rank order at the root, and an empty list elsewhere. */
    default <T extends @Nullable Object> List<T> gatherObjects(T value, int root) {
        return this.<T>gatherObjects(value, root, Codec.<T>standard());
    }

    /** As {@link #gatherObjects(Object, int)}, through this codec. */
    <T extends @Nullable Object> List<T> gatherObjects(T value, int root, Codec<T> codec);

    /** Returns copies of all ranks' values, in rank order. */
    default <T extends @Nullable Object> List<T> allgatherObjects(T value) {
        return this.<T>allgatherObjects(value, Codec.<T>standard());
    }

    /** As {@link #allgatherObjects(Object)}, through this codec. */
    <T extends @Nullable Object> List<T> allgatherObjects(T value, Codec<T> codec);

    /** Returns on rank i a copy of element i of the root's list, which may be null elsewhere. */
    default <T extends @Nullable Object> T scatterObjects(@Nullable List<? extends T> values, int root) {
        return this.<T>scatterObjects(values, root, Codec.<T>standard());
    }

    /** As {@link #scatterObjects(List, int)}, through this codec. */
    <T extends @Nullable Object> T scatterObjects(@Nullable List<? extends T> values, int root, Codec<T> codec);

    /** Returns on rank j a list whose element i is a copy of element j of rank i's list. */
    default <T extends @Nullable Object> List<T> alltoallObjects(List<? extends T> values) {
        return this.<T>alltoallObjects(values, Codec.<T>standard());
    }

    /** As {@link #alltoallObjects(List)}, through this codec. */
    <T extends @Nullable Object> List<T> alltoallObjects(List<? extends T> values, Codec<T> codec);

    /** Combines copies of all values in rank order, with an associative operator. Returns null except at the root. */
    default <T extends @Nullable Object> @Nullable T reduceObject(T value, BinaryOperator<T> op, int root) {
        return this.<T>reduceObject(value, op, root, Codec.<T>standard());
    }

    /** As {@link #reduceObject(Object, BinaryOperator, int)}, through this codec. */
    <T extends @Nullable Object> @Nullable T reduceObject(T value, BinaryOperator<T> op, int root, Codec<T> codec);

    /** Combines copies of all values in rank order, with an associative operator, and returns the result on all. */
    default <T extends @Nullable Object> T allreduceObject(T value, BinaryOperator<T> op) {
        return this.<T>allreduceObject(value, op, Codec.<T>standard());
    }

    /** As {@link #allreduceObject(Object, BinaryOperator)}, through this codec. */
    <T extends @Nullable Object> T allreduceObject(T value, BinaryOperator<T> op, Codec<T> codec);

    /** Sends the whole array. */
    void send(byte[] data, int dest, int tag);

    /** Sends the whole array. */
    void send(boolean[] data, int dest, int tag);

    /** Sends the whole array. */
    void send(char[] data, int dest, int tag);

    /** Sends the whole array. */
    void send(short[] data, int dest, int tag);

    /** Sends the whole array. */
    void send(int[] data, int dest, int tag);

    /** Sends the whole array. */
    void send(long[] data, int dest, int tag);

    /** Sends the whole array. */
    void send(float[] data, int dest, int tag);

    /** Sends the whole array. */
    void send(double[] data, int dest, int tag);

    /** Receives into the whole array. */
    Status recv(byte[] data, int source, int tag);

    /** Receives into the whole array. */
    Status recv(boolean[] data, int source, int tag);

    /** Receives into the whole array. */
    Status recv(char[] data, int source, int tag);

    /** Receives into the whole array. */
    Status recv(short[] data, int source, int tag);

    /** Receives into the whole array. */
    Status recv(int[] data, int source, int tag);

    /** Receives into the whole array. */
    Status recv(long[] data, int source, int tag);

    /** Receives into the whole array. */
    Status recv(float[] data, int source, int tag);

    /** Receives into the whole array. */
    Status recv(double[] data, int source, int tag);

    /** Broadcasts the whole array. */
    void bcast(byte[] data, int root);

    /** Broadcasts the whole array. */
    void bcast(boolean[] data, int root);

    /** Broadcasts the whole array. */
    void bcast(char[] data, int root);

    /** Broadcasts the whole array. */
    void bcast(short[] data, int root);

    /** Broadcasts the whole array. */
    void bcast(int[] data, int root);

    /** Broadcasts the whole array. */
    void bcast(long[] data, int root);

    /** Broadcasts the whole array. */
    void bcast(float[] data, int root);

    /** Broadcasts the whole array. */
    void bcast(double[] data, int root);

    /** The communicator of the caller alone. It is always the same one, and closing it does nothing. */
    Comm self();

    /**
     * Collective: a communicator with the same ranks and topology, whose messages never match this one's. It gets the
     * attributes that their keys copy, but neither name nor info.
     */
    Comm dup();

    /** As {@link #dup()}, with the duplicate's info. */
    Comm dup(Map<String, String> info);

    /**
     * Collective: one communicator for each colour, its ranks ordered by key and then by their rank here.
     *
     * @param color zero or more, or {@link #UNDEFINED} to get null
     */
    @Nullable
    Comm split(int color, int key);

    /** Collective: one communicator for each set of ranks that can share memory, ordered as by {@link #split}. */
    Comm splitByHost(int key);

    /**
     * Collective: one communicator for each such part of a host, ordered as by {@link #split}. A rank gets null if it may run on
     * more than one, as an unbound rank of a large host may, or if the system does not tell.
     */
    @Nullable
    Comm splitBy(Hardware part, int key);

    /**
     * Collective: a communicator of the group, which is a subset of this one's, or null for a rank outside it. All of a
     * group's members pass that group; other ranks may pass a disjoint one.
     */
    @Nullable
    Comm create(Group group);

    /**
     * As {@link #create(Group)}, but only the members need to call. The tag tells apart calls that threads make at once,
     * and does not interfere with the tags of messages.
     */
    @Nullable
    Comm create(Group group, int tag);

    /**
     * Collective over this communicator and a disjoint one: joins the two through their leaders.
     *
     * @param leader a rank of this communicator, the same on all. The other arguments matter only there.
     * @param via a communicator in which the leaders can reach each other
     * @param remoteLeader the other leader's rank in {@code via}
     * @param tag the same on both leaders. It does not interfere with the tags of messages.
     */
    Intercomm intercomm(int leader, @Nullable Comm via, int remoteLeader, int tag);

    /**
     * A communicator of any group, whose members alone call this. They need not belong to this communicator, which may be revoked
     * or have dead ranks. The tag, the same on all, tells apart calls that threads make at once.
     */
    default Comm fromGroup(Group group, String tag) {
        return RuntimeComm.of(this).connections().fromGroup(group, tag);
    }

    /** The same for two disjoint groups, of which the caller is in the first. Each leader is a rank of its group. */
    default Intercomm fromGroups(Group local, int leader, Group remote, int remoteLeader, String tag) {
        return RuntimeComm.of(this).connections().fromGroups(local, leader, remote, remoteLeader, tag);
    }

    /**
     * Makes the communicator's present and future calls throw {@link ErrorClass#REVOKED} on all its ranks, and those of its
     * windows and files. It is not collective, and does not wait. {@link #agree} and {@link #shrink} go on working.
     */
    default void revoke() {
        RuntimeComm.of(this).recovery().revoke();
    }

    /** Whether this rank has revoked the communicator, or has heard that another has. */
    default boolean isRevoked() {
        return RuntimeComm.of(this).recovery().isRevoked();
    }

    /**
     * Collective over the living ranks: a communicator of them, in their present order, with no topology and no attributes. It
     * may hold a rank that has died meanwhile. An intercommunicator gives one too, or throws if a side has no rank left.
     */
    default Comm shrink() {
        return RuntimeComm.of(this).recovery().shrink();
    }

    /** The ranks that this one knows to have died; of an intercommunicator, those of both groups. It is local. */
    default Group failed() {
        return RuntimeComm.of(this).recovery().failed();
    }

    /**
     * Lets receives and probes from {@link #ANY_SOURCE} wait again. They throw {@link ErrorClass#PROC_FAILED} while this rank
     * knows of a death that came after the last such call. It is local; ask for {@link #failed} afterwards.
     */
    default void acknowledgeFailures() {
        RuntimeComm.of(this).recovery().acknowledgeFailures();
    }

    /** As {@link #agree(int)}: whether all living ranks have passed true. */
    default boolean agree(boolean flag) {
        return agree(flag ? 1 : 0) != 0;
    }

    /**
     * Collective over the living ranks: the AND of their bits, which is the same on all of them whoever dies meanwhile. A rank
     * that dies in the call may count. Ranks call this and {@link #shrink} in the same order, whatever else they have left out.
     */
    default int agree(int bits) {
        return RuntimeComm.of(this).recovery().agree(bits);
    }

    /** Collective: starts so many ranks of a class that has a main method. Rank 0's arguments count. */
    default Intercomm spawn(int ranks, Class<?> main, String... arguments) {
        return spawn(0, Spawn.of(ranks, main, arguments));
    }

    /**
     * Collective: has jmpiexec start the root's programs as one new world, and returns once that has joined. It is the remote
     * group of the result, and has this communicator as its {@link #parent}.
     *
     * @throws MpiException of class {@link ErrorClass#SPAWN} if they cannot start, and {@link ErrorClass#UNSUPPORTED_OPERATION}
     *     without jmpiexec
     */
    default Intercomm spawn(int root, Spawn... programs) {
        return RuntimeComm.of(this).connections().spawn(root, List.of(programs));
    }

    /** On the world of a job that was spawned: the way to the ranks that spawned it. Else empty. */
    default Optional<Intercomm> parent() {
        return RuntimeComm.of(this).connections().parent();
    }

    /**
     * Opens a port of this rank, at which it can {@link #accept} other groups until it or the session is closed. Whoever has the
     * name may connect, so keep it as you would a password.
     */
    default String openPort() {
        return RuntimeComm.of(this).connections().openPort();
    }

    /** Closes a port that this rank has opened. Groups that wait there throw {@link ErrorClass#PORT}. */
    default void closePort(String port) {
        RuntimeComm.of(this).connections().closePort(port);
    }

    /** Collective: waits until a group, of this job or another, connects to a port of the root. Only the root's name counts. */
    default Intercomm accept(@Nullable String port, int root) {
        return RuntimeComm.of(this).connections().accept(port, root);
    }

    /** Collective: waits until the group that has the port accepts this one. Only the root's name counts. */
    default Intercomm connect(@Nullable String port, int root) {
        return RuntimeComm.of(this).connections().connect(port, root);
    }

    /** Lets this user's jobs {@link #lookup} the port, until the name is withdrawn or this rank's session is closed. */
    default void publish(String name, String port) {
        RuntimeComm.of(this).connections().publish(name, port);
    }

    /** Withdraws a name that this job has published. */
    default void unpublish(String name) {
        RuntimeComm.of(this).connections().unpublish(name);
    }

    /** The port that this job has published under the name, or else the one other job that has. It does not wait. */
    default Optional<String> lookup(String name) {
        return RuntimeComm.of(this).connections().lookup(name);
    }

    /** Compares the groups of two communicators: both pairs, if they are intercommunicators. */
    Similarity compare(Comm other);

    /** The name of the caller's machine. */
    String hostName();

    /** The name that this rank has given the communicator: at first "MPI_COMM_WORLD", "MPI_COMM_SELF" or empty. */
    String name();

    /** Names the communicator on this rank. */
    void setName(String name);

    /** The hints that this rank has set, as an unmodifiable snapshot. jmpi keeps them all, and acts on none. */
    Map<String, String> info();

    /** Adds or replaces these hints, and keeps the others. */
    void setInfo(Map<String, String> info);

    /** This rank's value for the key. */
    <T> Optional<T> attribute(AttributeKey<T> key);

    /** Keeps a value on this rank, after deleting the key's old one. */
    <T> void setAttribute(AttributeKey<T> key, T value);

    /** Deletes the key's value, if there is one. */
    void removeAttribute(AttributeKey<?> key);

    /**
     * A new arena of native memory that peers and network cards can reach with no copy. Any thread may use it. Its
     * {@code close} waits for the transfers that use the memory. If a peer that they need has finished, or waits for
     * this rank instead, it fails those that are unmatched, and throws.
     */
    Arena newArena();

    /** A snapshot of this process's traffic counters over all communicators, by name. */
    Map<String, Long> counters();

    /**
     * Names what the calling thread does until the result is closed, so that {@code jmpi report} gives its time. Phases nest. It
     * is local, covers the calls on all communicators, and does nothing unless the job is traced.
     *
     * {@snippet :
     * try (Phase _ = world.phase("solve")) {
     *     solve(world);
     * }
     * }
     */
    default Phase phase(String name) {
        return RuntimeComm.of(this).phase(name);
    }

    /** Ends the whole job with the exit code. Where ranks are threads, or have joined with no launcher, it throws instead of ending the JVM. */
    void abort(int exitCode);

    /**
     * Deletes the attributes, newest first, and refuses further operations; pending ones complete. It is local. It does
     * nothing on {@link #self()} and the world, whose attributes are deleted, in that order, when the session closes.
     */
    @Override
    void close();
}
