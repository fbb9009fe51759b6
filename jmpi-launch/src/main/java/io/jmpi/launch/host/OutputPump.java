package io.jmpi.launch.host;

import io.jmpi.launch.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Carries one stream of one rank to its sink, holding an unfinished line back for a moment. */
final class OutputPump implements Runnable {
    private static final int FIRST_CAPACITY = 16 << 10;

    /** A longer line is passed on in pieces, during which the merger holds the other ranks back. */
    private static final int MAX_CAPACITY = 4 << 20;

    private static final long HOLD_NANOS = TimeUnit.MILLISECONDS.toNanos(100);
    private static final long FIRST_PAUSE_NANOS = TimeUnit.MICROSECONDS.toNanos(50);

    /** How long the pipe of a rank that has exited may stay open: a process that it left behind can hold it. */
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Process process;
    private final InputStream source;
    private final OutputSink sink;
    private final RankEvents events;
    private final CountDownLatch done = new CountDownLatch(1);
    private byte[] buffer = new byte[FIRST_CAPACITY];
    private int held;
    private long heldSince;

    // Written by the pump's thread alone, for drain.
    private volatile boolean reading;
    private volatile long readingSince;

    OutputPump(Process process, InputStream source, OutputSink sink, RankEvents events) {
        this.process = process;
        this.source = source;
        this.sink = sink;
        this.events = events;
    }

    @Override
    public void run() {
        try {
            while (readMore()) {
                pass(wholeLines());
                if (held > 0 && !(makeRoom() && moreComesSoon())) {
                    pass(held);
                }
            }
            pass(held);
        } catch (IOException e) {
            events.fail(new Outcome(1, "cannot pass on the job's output: " + e.getMessage()));
        } catch (InterruptedException e) {
            events.fail(new Outcome(1, "interrupted while passing on the job's output"));
        } finally {
            closeSource();
            sink.ended();
            done.countDown();
        }
    }

    /** Only after a failure has been reported, or the rank's SIGPIPE could pass for the first cause. */
    private void closeSource() {
        try {
            source.close();
        } catch (IOException _) {
            // Nothing more is wanted from it.
        }
    }

    /** Waits for the end of the stream, however slow its consumer, but not for a silent pipe that stays open. */
    void drain(long exitedAt) {
        try {
            while (!done.await(20, TimeUnit.MILLISECONDS)) {
                long now = System.nanoTime();
                if (reading && now - readingSince > LINGER_NANOS && now - exitedAt > LINGER_NANOS) {
                    return;
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private boolean readMore() throws IOException {
        readingSince = System.nanoTime();
        reading = true;
        int count = source.read(buffer, held, buffer.length - held);
        reading = false;
        if (held == 0) {
            heldSince = System.nanoTime();
        }
        held += Math.max(0, count);
        return count >= 0;
    }

    private int wholeLines() {
        int end = held;
        while (end > 0 && buffer[end - 1] != '\n') {
            end--;
        }
        return end;
    }

    private void pass(int length) throws IOException, InterruptedException {
        if (length > 0) {
            sink.write(buffer, length);
            held -= length;
            System.arraycopy(buffer, length, buffer, 0, held);
            heldSince = System.nanoTime();
        }
    }

    private boolean makeRoom() {
        if (held == buffer.length && held < MAX_CAPACITY) {
            buffer = Arrays.copyOf(buffer, 2 * held);
        }
        return held < buffer.length;
    }

    /** A process's stream has no timed read, so this looks a few times, and only while a line is unfinished. */
    private boolean moreComesSoon() throws IOException {
        for (long pause = FIRST_PAUSE_NANOS; source.available() == 0; pause *= 2) {
            long left = heldSince + HOLD_NANOS - System.nanoTime();
            if (left <= 0 || !process.isAlive()) {
                return false;
            }
            LockSupport.parkNanos(Math.min(pause, left));
        }
        return true;
    }
}
