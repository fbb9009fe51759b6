package io.jmpi.core.file;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousFileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/**
 * One rank's descriptor of a file, for any number of threads. A plain FileChannel would close for all of them when one
 * is interrupted. The asynchronous kind does not, and here does its work on the calling thread.
 */
final class Storage implements Closeable {
    private static final int FILL_BYTES = 1 << 20;

    private final AsynchronousFileChannel channel;
    private final AtomicLong reads = new AtomicLong();
    private final AtomicLong writes = new AtomicLong();
    private volatile boolean dirty;

    Storage(Path path, Set<OpenOption> options) throws IOException {
        if (Files.isDirectory(path)) {
            throw new FileSystemException(path.toString(), null, "it is a directory");
        }
        channel = AsynchronousFileChannel.open(path, options, new CallingThread());
    }

    /** Returns the number of bytes read, which is short only at the end of the file. */
    int read(long fileOffset, byte[] to, int offset, int bytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(to, offset, bytes).slice();
        while (buffer.hasRemaining()) {
            reads.incrementAndGet();
            if (outcome(channel.read(buffer, fileOffset + buffer.position())) < 0) {
                break;
            }
        }
        return buffer.position();
    }

    void write(long fileOffset, byte[] from, int offset, int bytes) throws IOException {
        ByteBuffer buffer = ByteBuffer.wrap(from, offset, bytes).slice();
        while (buffer.hasRemaining()) {
            writes.incrementAndGet();
            outcome(channel.write(buffer, fileOffset + buffer.position()));
            dirty = true;
        }
    }

    private static int outcome(Future<Integer> call) throws IOException {
        boolean interrupted = false;
        try {
            while (true) {
                try {
                    return call.get();
                } catch (InterruptedException e) {
                    interrupted = true;
                } catch (ExecutionException e) {
                    throw e.getCause() instanceof IOException cause ? cause : new IOException(e);
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    long size() throws IOException {
        return channel.size();
    }

    void resize(long bytes) throws IOException {
        long size = size();
        if (bytes > size) {
            write(bytes - 1, new byte[1], 0, 1);
        } else if (bytes < size) {
            channel.truncate(bytes);
            dirty = true;
        }
    }

    /** Java has no fallocate, so this writes the range: what it holds, and zeros past the end. */
    void reserve(long from, long to) throws IOException {
        long size = size();
        byte[] chunk = new byte[FILL_BYTES];
        for (long at = from; at < to; at += FILL_BYTES) {
            int bytes = (int) Math.min(FILL_BYTES, to - at);
            Arrays.fill(chunk, at < size ? read(at, chunk, 0, bytes) : 0, bytes, (byte) 0);
            write(at, chunk, 0, bytes);
        }
    }

    synchronized void sync() throws IOException {
        if (dirty) {
            dirty = false;
            channel.force(true);
        }
    }

    @Override
    public synchronized void close() throws IOException {
        try (channel) {
            sync();
        }
    }

    Map<String, Long> counters() {
        return Map.of("reads", reads.get(), "writes", writes.get());
    }

    private static final class CallingThread extends AbstractExecutorService {
        @Override
        public void execute(Runnable task) {
            task.run();
        }

        @Override
        public void shutdown() {}

        @Override
        public List<Runnable> shutdownNow() {
            return List.of();
        }

        @Override
        public boolean isShutdown() {
            return false;
        }

        @Override
        public boolean isTerminated() {
            return false;
        }

        @Override
        public boolean awaitTermination(long timeout, TimeUnit unit) {
            return false;
        }
    }
}
