package io.jmpi;

import io.jmpi.spi.RuntimeComm;
import io.jmpi.spi.WindowFactory;
import io.jmpi.spi.WindowOps;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Memory that the ranks of a communicator expose to each other's one-sided calls. Not for implementing.
 *
 * <p>Each rank's part is plain bytes, and a <em>displacement</em> counts that rank's <em>units</em>. An access without a
 * target type finds the buffer's count and type there. Accesses lie inside an epoch: between {@link #fence}s, from
 * {@link #start} to {@link #complete}, or under a lock. Their buffers belong to jmpi until the epoch ends, a flush
 * returns or their request completes. A target need not call jmpi for them to complete. {@link Comm#PROC_NULL} is a
 * target on which nothing happens.
 *
 * <p>Accumulating and swapping calls are atomic for each element, and one origin's take effect in order.
 */
public interface Window extends AutoCloseable {
    /** For accumulating calls: the target takes the origin's value. */
    Op<Object> REPLACE = WindowOps.REPLACE;

    /** For accumulating calls that fetch: the target keeps its value, which makes the call an atomic read. */
    Op<Object> NO_OP = WindowOps.NO_OP;

    /** How a window was made. */
    enum Kind {
        /** By {@link #allocate}. */
        ALLOCATED,
        /** By {@link #allocateShared}. */
        SHARED,
        /** By {@link #create}. */
        CREATED,
        /** By {@link #dynamic}. */
        DYNAMIC
    }

    /** MPI's assertions: what a program may promise at a synchronization, so that jmpi may do less. */
    enum Promise {
        /** No conflicting lock is held or wanted; or the matching post or start is ordered by other means. */
        NO_CHECK,
        /** This rank has not stored to its part since the last synchronization. */
        NO_STORE,
        /** Nobody will write to this rank's part in the coming epoch. */
        NO_PUT,
        /** The fence ends no epoch. */
        NO_PRECEDE,
        /** The fence begins no epoch. */
        NO_SUCCEED
    }

    /** Collective. Each rank gets this many zeroed bytes, which the ranks of its host reach as shared memory. */
    static Window allocate(Comm comm, long bytes, int unit) {
        return factory(comm).allocate(bytes, unit, false);
    }

    /** As {@link #allocate(Comm, long, int)}, for {@code count} elements, with one element as the unit. */
    static Window allocate(Comm comm, long count, Datatype<?> type) {
        return allocate(comm, bytesOf(count, type), unitOf(type.extent()));
    }

    /**
     * Collective over ranks of one host. As {@link #allocate(Comm, long, int)}, but the parts follow each other in rank
     * order, and each rank may load from and store to all: see {@link #memory(int)}.
     */
    static Window allocateShared(Comm comm, long bytes, int unit) {
        return factory(comm).allocate(bytes, unit, true);
    }

    /** As {@link #allocateShared(Comm, long, int)}, for {@code count} elements, with one element as the unit. */
    static Window allocateShared(Comm comm, long count, Datatype<?> type) {
        return allocateShared(comm, bytesOf(count, type), unitOf(type.extent()));
    }

    /** Collective. Exposes the program's own memory, which must not be confined, with one element as the unit. */
    static Window create(Comm comm, Buf<?> memory) {
        return create(comm, memory, memory == null ? 1 : unitOf(memory.type().size()));
    }

    /** As {@link #create(Comm, Buf)}, with a unit of this many bytes. */
    static Window create(Comm comm, Buf<?> memory, int unit) {
        return factory(comm).create(memory, unit);
    }

    /** Collective. A window with no memory until a rank {@link #attach}es some. Its unit is one byte. */
    static Window dynamic(Comm comm) {
        return factory(comm).dynamic();
    }

    private static WindowFactory factory(Comm comm) {
        return RuntimeComm.of(comm).windows();
    }

    private static int unitOf(long bytes) {
        if (bytes < 1 || bytes > Integer.MAX_VALUE) {
            throw new MpiException(ErrorClass.TYPE, "an element of " + bytes + " bytes cannot be a window's unit");
        }
        return (int) bytes;
    }

    private static long bytesOf(long count, Datatype<?> type) {
        if (count < 0 || count > Long.MAX_VALUE / unitOf(type.extent())) {
            throw new MpiException(ErrorClass.COUNT, "a window cannot hold " + count + " elements");
        }
        return count * unitOf(type.extent());
    }

    /** How this window was made. */
    Kind kind();

    /** Its ranks, numbered as in the communicator. */
    Group group();

    /** Its name on this rank: empty until it is set. */
    String name();

    /** Names it on this rank. */
    void setName(String name);

    /** The hints that have been set on this rank. None changes what jmpi does. */
    Map<String, String> info();

    /** Adds hints, or replaces them. */
    void setInfo(Map<String, String> hints);

    /** This rank's value for the key. */
    <T> Optional<T> attribute(WindowKey<T> key);

    /** Keeps a value on this rank, after deleting the key's old one. Closing the window deletes all, the newest first. */
    <T> void setAttribute(WindowKey<T> key, T value);

    /** Deletes the key's value, if there is one. */
    void removeAttribute(WindowKey<?> key);

    /** The size in bytes of a rank's part: zero if the window is dynamic. */
    long bytes(int rank);

    /** The bytes that a displacement of one stands for at a rank. */
    int unit(int rank);

    /**
     * This rank's part, for loads and stores. Memory that jmpi has allocated is valid until the window is closed. It is
     * empty if the window is dynamic, and refused if it was created over a buffer that no segment can stand for.
     */
    MemorySegment memory();

    /** A rank's part, if it is in reach: this rank's own, any of a shared window, and this host's of an allocated one. */
    MemorySegment memory(int rank);

    /** All parts of a shared window, as one segment. */
    MemorySegment sharedMemory();

    /** Exposes memory in a dynamic window. Returns the displacement of its first byte, for the program to pass on. */
    long attach(Buf<?> memory);

    /** Withdraws the memory for which {@link #attach} returned this displacement. */
    void detach(long displacement);

    /** Writes the data to the target. */
    void put(Buf<?> data, int target, long displacement);

    /** Writes the data to {@code count} elements of {@code type} at the target. */
    void put(Buf<?> data, int target, long displacement, long count, Datatype<?> type);

    /** Reads from the target. */
    void get(Buf<?> result, int target, long displacement);

    /** Reads {@code count} elements of {@code type} from the target. */
    void get(Buf<?> result, int target, long displacement, long count, Datatype<?> type);

    /** Combines the data into the target, with a predefined operator or {@link #REPLACE}. */
    <A> void accumulate(Buf<A> data, Op<? super A> op, int target, long displacement);

    /** Combines the data into {@code count} elements of {@code type} at the target. */
    <A> void accumulate(Buf<A> data, Op<? super A> op, int target, long displacement, long count, Datatype<?> type);

    /** Accumulates, and fetches what the target held before. With {@link #NO_OP} the data may be null. */
    <A> void getAccumulate(@Nullable Buf<A> data, Buf<A> result, Op<? super A> op, int target, long displacement);

    /** Accumulates and fetches {@code count} elements of {@code type} at the target. */
    <A> void getAccumulate(
            @Nullable Buf<A> data,
            Buf<A> result,
            Op<? super A> op,
            int target,
            long displacement,
            long count,
            Datatype<?> type);

    /** {@code getAccumulate} of one element. */
    <A> void fetchAndOp(@Nullable Buf<A> data, Buf<A> result, Op<? super A> op, int target, long displacement);

    /** Fetches one primitive element, and replaces it with {@code value} if its bits are those of {@code expected}. */
    <A> void compareAndSwap(Buf<A> value, Buf<A> expected, Buf<A> result, int target, long displacement);

    /** As {@link #fetchAndOp} on a long, but it waits for the old value and returns it. */
    long fetchAndOpLong(long value, Op<? super long[]> op, int target, long displacement);

    /** As {@link #compareAndSwap} on a long, but it waits for the old value and returns it. */
    long compareAndSwapLong(long value, long expected, int target, long displacement);

    /** As {@code put}. The request completes when the buffer is free; the data may not have arrived yet. */
    Request rput(Buf<?> data, int target, long displacement);

    /** As {@link #rput(Buf, int, long)}, with a target type. */
    Request rput(Buf<?> data, int target, long displacement, long count, Datatype<?> type);

    /** As {@code get}. The request completes when the result is there. */
    Request rget(Buf<?> result, int target, long displacement);

    /** As {@link #rget(Buf, int, long)}, with a target type. */
    Request rget(Buf<?> result, int target, long displacement, long count, Datatype<?> type);

    /** As {@code accumulate}. The request completes when the buffer is free. */
    <A> Request raccumulate(Buf<A> data, Op<? super A> op, int target, long displacement);

    /** As {@link #raccumulate(Buf, Op, int, long)}, with a target type. */
    <A> Request raccumulate(Buf<A> data, Op<? super A> op, int target, long displacement, long count, Datatype<?> type);

    /** As {@code getAccumulate}. The request completes when the result is there. */
    <A> Request rgetAccumulate(@Nullable Buf<A> data, Buf<A> result, Op<? super A> op, int target, long displacement);

    /** As {@link #rgetAccumulate(Buf, Buf, Op, int, long)}, with a target type. */
    <A> Request rgetAccumulate(
            @Nullable Buf<A> data,
            Buf<A> result,
            Op<? super A> op,
            int target,
            long displacement,
            long count,
            Datatype<?> type);

    /** Collective. Completes all ranks' accesses, and begins an epoch in which each may access all. */
    void fence(Promise... promises);

    /** Exposes this rank's part to these origins, until {@link #await}. It does not wait. */
    void post(Group origins, Promise... promises);

    /** Begins an epoch of access to these targets, once each has {@link #post}ed. */
    void start(Group targets, Promise... promises);

    /** Completes the accesses since {@link #start}, and ends that epoch. */
    void complete();

    /** Waits until the origins given to {@link #post} have completed, and ends the exposure. */
    void await();

    /** Does what {@link #await} does if that needs no waiting, and tells whether it did. */
    boolean test();

    /** Waits for an exclusive lock on the target's part, and begins an epoch of access to it. Locks are fair. */
    void lock(int target, Promise... promises);

    /** As {@link #lock}, but others may hold shared locks meanwhile. */
    void lockShared(int target, Promise... promises);

    /** Completes the accesses to the target, and releases its lock. */
    void unlock(int target);

    /** Takes a shared lock on every rank. It is not collective. */
    void lockAll(Promise... promises);

    /** Completes all accesses, and releases the locks of {@link #lockAll}. */
    void unlockAll();

    /** Completes the accesses to a locked target, here and there. */
    void flush(int target);

    /** As {@link #flush}, for all locked targets. */
    void flushAll();

    /** Completes the accesses to a locked target as far as this rank's buffers go. */
    void flushLocal(int target);

    /** As {@link #flushLocal}, for all locked targets. */
    void flushLocalAll();

    /** Orders this thread's loads and stores to window memory, as a full memory fence. */
    void sync();

    /** As {@link #close}, but it refuses a window on which this rank holds a lock, or has an unfinished start or post. */
    void free();

    /**
     * Collective. Releases this rank's locks, completes its accesses, waits for all ranks to close or free the window, and
     * releases it. It throws if one of them has finished, or waits for this rank instead; so it is safe while an exception
     * unwinds, and the others' accesses are then still served. It does nothing if the window is closed or freed.
     */
    @Override
    void close();
}
