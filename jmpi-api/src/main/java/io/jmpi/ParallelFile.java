package io.jmpi;

import io.jmpi.spi.RuntimeComm;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/**
 * A file that the ranks of a communicator have opened together. Not for implementing.
 *
 * <p>All ranks make the collective calls in the same order. Those that read or write no data first wait for this rank's
 * non-blocking calls on the file. An interrupt neither ends a blocking call nor closes the file.
 */
public interface ParallelFile extends FileAccess<Status>, AutoCloseable {
    /**
     * Collective: opens a file as bytes. The options are those of {@link java.nio.file.StandardOpenOption} and {@code
     * NOFOLLOW_LINKS}, and must be the same on all ranks; none means {@code READ}. {@code APPEND} allows writing and
     * starts all pointers at the end. If any rank fails, all throw.
     */
    static ParallelFile open(Comm comm, Path path, OpenOption... options) {
        return open(comm, path, new HashSet<>(Arrays.asList(options)), Map.of());
    }

    /** As {@link #open(Comm, Path, OpenOption...)}, with the hints of {@link #setInfo}. */
    static ParallelFile open(Comm comm, Path path, Set<? extends OpenOption> options, Map<String, String> info) {
        return RuntimeComm.of(comm).files().open(path, options, info);
    }

    /** The same reads and writes, done in the background. They progress with no further call. */
    FileAccess<Request> nonblocking();

    /** The path that this rank opened. */
    Path path();

    /** The options that the file was opened with. */
    Set<OpenOption> options();

    /** The ranks that opened the file. */
    Group group();

    /** The hints in use. */
    Map<String, String> info();

    /**
     * Collective: changes the hints {@code collective_buffering}, {@code cb_nodes} and {@code cb_buffer_size}, which
     * must be the same on all ranks. Other keys are ignored.
     */
    void setInfo(Map<String, String> info);

    /** The size in bytes. */
    long size();

    /** Collective: cuts the file or extends it with zeros. No pointer moves. */
    void setSize(long bytes);

    /** Collective: reserves storage for the first bytes of the file, extending it with zeros if it is shorter. */
    void preallocate(long bytes);

    /** Collective: puts what all ranks have written on the storage device. */
    void sync();

    /** Whether atomic mode is on. At first it is off. */
    boolean isAtomic();

    /** Collective: in atomic mode, each read or write happens as a whole, before or after any other. */
    void setAtomic(boolean atomic);

    /** This rank's view. */
    FileView view();

    /**
     * Collective: sets each rank's view, and sets all pointers to 0. The byte order and the size of the element type
     * must be the same on all ranks.
     */
    void setView(FileView view);

    /** Where a position of the view lies, in bytes from the start of the file. */
    long byteOffset(long position);

    /** The position of the view's first element that starts at or after the end of the file. */
    long endPosition();

    /** This rank's pointer. */
    long position();

    /** Sets this rank's pointer. */
    void seek(long position);

    /** The shared pointer. */
    long sharedPosition();

    /** Collective: sets the shared pointer. All ranks give the same position. */
    void seekShared(long position);

    /** How many {@code reads} and {@code writes} this rank has asked of the operating system for this file. */
    Map<String, Long> counters();

    /** The same as {@link #close}. */
    void free();

    /**
     * Collective: syncs and closes the file, once all ranks have come to. It throws if a non-blocking write has failed
     * that nobody waited for. It also throws if a rank has finished, or waits for this one instead; so it is safe while an
     * exception unwinds. It does nothing if the file is closed.
     */
    @Override
    void close();
}
