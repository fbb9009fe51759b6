package io.jmpi;

/**
 * The reads and writes of a {@link ParallelFile}. Not for implementing.
 *
 * <p>Positions count elements of the rank's {@link FileView}, and a buffer must hold a whole number of them. A pointer
 * advances by what was asked for, even if a read meets the end of the file. {@link Status#count()} tells how many whole
 * elements of the buffer's type were moved.
 *
 * <p>The "all" and "ordered" forms are collective. They merge the ranks' small pieces into few system calls, and a
 * failure of the file system on one rank is thrown on all.
 *
 * @param <R> {@link Status} for blocking calls, and {@link Request} for non-blocking ones
 */
public interface FileAccess<R> {
    /** Reads at this rank's pointer. */
    R read(Buf<?> data);

    /** Writes at this rank's pointer. */
    R write(Buf<?> data);

    /** Reads at a position, and moves no pointer. */
    R readAt(Buf<?> data, long position);

    /** Writes at a position, and moves no pointer. */
    R writeAt(Buf<?> data, long position);

    /** The collective form of {@link #read}. */
    R readAll(Buf<?> data);

    /** The collective form of {@link #write}. */
    R writeAll(Buf<?> data);

    /** The collective form of {@link #readAt}. */
    R readAtAll(Buf<?> data, long position);

    /** The collective form of {@link #writeAt}. */
    R writeAtAll(Buf<?> data, long position);

    /** Reads at the shared pointer, which advances atomically. All ranks must have the same view. */
    R readShared(Buf<?> data);

    /** Writes at the shared pointer, which advances atomically. All ranks must have the same view. */
    R writeShared(Buf<?> data);

    /** Collective: as if each rank called {@link #readShared} in turn, from rank 0 up. */
    R readOrdered(Buf<?> data);

    /** Collective: as if each rank called {@link #writeShared} in turn, from rank 0 up. */
    R writeOrdered(Buf<?> data);
}
