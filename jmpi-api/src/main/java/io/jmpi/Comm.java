package io.jmpi;

import java.lang.foreign.Arena;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A group of ranks with a private space of messages.
 *
 * <p>Messages from one sender match in the order in which they were started, and receives in the order in which they
 * were posted. Tags run from 0 to {@link Integer#MAX_VALUE}. Every rank must start a communicator's collective
 * operations in the same order. Blocking calls defer an interrupt until they return.
 */
public interface Comm extends AutoCloseable, CommObjects {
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

    /** Sends a message, and returns once the data may be changed. That can be before or after it is received. */
    void send(Buf<?> data, int dest, int tag);

    /** Sends synchronously: returns only once a receive has matched the message. */
    void ssend(Buf<?> data, int dest, int tag);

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

    /** Collective: a communicator with the same ranks, whose messages never match this one's. */
    Comm dup();

    /**
     * Collective: one communicator for each colour, its ranks ordered by key and then by their rank here.
     *
     * @param color zero or more, or {@link #UNDEFINED} to get null
     */
    @Nullable
    Comm split(int color, int key);

    /**
     * A new arena of native memory that peers and network cards can reach with no copy. Any thread may use it. Its
     * {@code close} waits for the transfers that use the memory. One that stays unmatched for 5 seconds fails instead.
     */
    Arena newArena();

    /** A snapshot of this process's traffic counters over all communicators, by name. */
    Map<String, Long> counters();

    /** Ends the whole job with the exit code. Where ranks are threads, it throws instead of ending the JVM. */
    void abort(int exitCode);

    /** Refuses further operations; pending ones complete. It is local, and does nothing on the world. */
    @Override
    void close();
}
