package io.jmpi.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jmpi.core.memory.Region;
import io.jmpi.core.settings.Warnings;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A file that takes records through a mapped window at its end. What is in the window is the kernel's at once, and so
 * outlives a killed process. Any thread may call.
 */
public final class TraceLog {
    private static final int SMALLEST_WINDOW = 64 << 10;
    private static final int LARGEST_WINDOW = 1 << 20;

    /** Used windows stay mapped up to this size. Unmapping waits for all the JVM's threads, for milliseconds on a busy core. */
    private static final int MOST_USED_BYTES = 4 << 20;

    /** Every window keeps room for the record that ends the file. A record's last word may reach into it. */
    private static final int LAST_RECORD_BYTES = 16;

    private final Path path;
    private final long limit;
    private final long originNanos;
    private final byte[] zeros = new byte[SMALLEST_WINDOW];

    /** Not a channel, which an interrupt of the program's thread would close. */
    private final RandomAccessFile file;

    /** Owns the windows from {@link #arenaStart} on. */
    private @Nullable Arena arena;

    private long arenaStart;
    private Region window = new Region(MemorySegment.NULL);
    private long windowBytes;
    private long windowStart;
    private int used;
    private long reserved;
    private volatile boolean open = true;

    /** Makes the file, which must not exist. Times in it count from {@code originNanos} of {@link System#nanoTime}. */
    public TraceLog(Path path, long limit, long originNanos) throws IOException {
        this.path = path;
        this.limit = limit;
        this.originNanos = originNanos;
        file = new RandomAccessFile(Files.createFile(path).toFile(), "rw");
        try {
            file.write((TraceFormat.MAGIC + (char) TraceFormat.VERSION).getBytes(US_ASCII));
            reserved = file.getFilePointer();
            windowStart = reserved;
            moveWindow(LAST_RECORD_BYTES);
        } catch (IOException e) {
            file.close();
            Files.delete(path);
            throw e;
        }
    }

    public boolean isOpen() {
        return open;
    }

    /** Never fails: if the record does not fit, the file ends with a mark and takes no more. */
    public synchronized void append(Entry entry) {
        if (!open) {
            return;
        }
        entry.seal();
        if (used + entry.length + LAST_RECORD_BYTES > windowBytes) {
            try {
                moveWindow(entry.length + LAST_RECORD_BYTES);
            } catch (IOException e) {
                Warnings.give(path + " ends here, and the job goes on: " + e.getMessage());
                close(TraceFormat.STOPPED);
                return;
            }
        }
        store(entry);
    }

    /** The kind goes in last, so that a record is never seen in part. */
    private void store(Entry entry) {
        window.setLong(used, entry.firstWordWithoutKind());
        for (int at = Long.BYTES; at < entry.length; at += Long.BYTES) {
            window.setLong(used + at, entry.wordAt(at));
        }
        VarHandle.storeStoreFence();
        window.setLong(used, entry.wordAt(0));
        used += entry.length;
    }

    /** Leaves the present window as it is if it fails. */
    @SuppressWarnings("MustBeClosedChecker") // unmap closes the arena
    private void moveWindow(int needed) throws IOException {
        long start = windowStart + used;
        long size = Math.min(Math.max(needed, Math.clamp(start, SMALLEST_WINDOW, LARGEST_WINDOW)), limit - start);
        if (size < needed) {
            throw new IOException("a rank's trace may take " + (limit >> 10) + " KiB");
        }
        // Writing reserves the pages. Touching a mapped page that a full file system cannot back is a SIGBUS.
        while (reserved < start + size) {
            int piece = (int) Math.min(zeros.length, start + size - reserved);
            file.write(zeros, 0, piece);
            reserved += piece;
        }
        if (arena != null && start - arenaStart < MOST_USED_BYTES) {
            window = new Region(map(start, size, arena));
        } else {
            Arena next = Arena.ofShared();
            window = new Region(map(start, size, next));
            unmap();
            arena = next;
            arenaStart = start;
        }
        windowBytes = size;
        windowStart = start;
        used = 0;
    }

    private MemorySegment map(long start, long size, Arena owner) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                interrupted |= Thread.interrupted();
                try (FileChannel channel = FileChannel.open(path, READ, WRITE)) {
                    return channel.map(FileChannel.MapMode.READ_WRITE, start, size, owner);
                } catch (ClosedByInterruptException e) {
                    interrupted = true;
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private void unmap() {
        if (arena != null) {
            arena.close();
            arena = null;
        }
    }

    /** Ends the file with the mark that the rank has left its job. */
    public void finish() {
        close(TraceFormat.FINISHED);
    }

    private synchronized void close(int mark) {
        if (open) {
            Entry last = new Entry().begin(mark).put(System.nanoTime() - originNanos);
            last.seal();
            store(last);
            abandon();
        }
    }

    /** Ends the file as a crash would. */
    public synchronized void abandon() {
        if (open) {
            open = false;
            unmap();
            try (file) {
                file.setLength(windowStart + used);
            } catch (IOException e) {
                Warnings.give(path + " may be incomplete: " + e.getMessage());
            }
        }
    }
}
