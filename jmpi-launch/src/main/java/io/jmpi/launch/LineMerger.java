package io.jmpi.launch;

import io.jmpi.launch.host.OutputSink;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Merges the output of several ranks so that no line holds text of two. Whoever writes an unfinished line, such as a
 * prompt, has the stream alone for a while. After that, the next writer breaks the line.
 */
final class LineMerger {
    private static final long TURN_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** A write this long is part of a long line and renews the turn. The dots of a progress bar do not. */
    private static final int BULK_BYTES = 4096;

    private final OutputStream sink;
    private final Object lock;
    private @Nullable OutputSink lineOwner;
    private long turnEnds;

    LineMerger(OutputStream sink, Object lock) {
        this.sink = sink;
        this.lock = lock;
    }

    /** Writes the first {@code length} bytes, of which there is at least one. */
    void write(OutputSink writer, byte[] label, byte[] bytes, int length) throws IOException, InterruptedException {
        synchronized (lock) {
            while (isAnothersLine(writer) && turnEnds - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(lock, turnEnds - System.nanoTime());
            }
            if (isAnothersLine(writer)) {
                sink.write('\n');
            }
            if (label.length == 0) {
                sink.write(bytes, 0, length);
            } else {
                labelled(label, bytes, length, !writer.equals(lineOwner)).writeTo(sink);
            }
            sink.flush();
            if (bytes[length - 1] == '\n') {
                lineOwner = null;
                lock.notifyAll();
            } else if (!writer.equals(lineOwner) || length >= BULK_BYTES) {
                lineOwner = writer;
                turnEnds = System.nanoTime() + TURN_NANOS;
            }
        }
    }

    /** The writer has no more, so nobody need wait for the rest of its line. */
    void ended(OutputSink writer) {
        synchronized (lock) {
            if (writer.equals(lineOwner)) {
                turnEnds = System.nanoTime();
                lock.notifyAll();
            }
        }
    }

    /** Makes way for a message of the launcher's own. */
    void finishLine() {
        synchronized (lock) {
            try {
                if (lineOwner != null) {
                    lineOwner = null;
                    sink.write('\n');
                }
            } catch (IOException e) {
                // The job has failed already, for a cause that came first.
            }
        }
    }

    private static ByteArrayOutputStream labelled(byte[] label, byte[] bytes, int length, boolean startsLine) {
        ByteArrayOutputStream text = new ByteArrayOutputStream(length + label.length);
        int start = 0;
        for (int end = 1; end <= length; end++) {
            if (end == length || bytes[end - 1] == '\n') {
                if (start > 0 || startsLine) {
                    text.writeBytes(label);
                }
                text.write(bytes, start, end - start);
                start = end;
            }
        }
        return text;
    }

    private boolean isAnothersLine(OutputSink writer) {
        return lineOwner != null && !writer.equals(lineOwner);
    }
}
