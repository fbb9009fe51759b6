package io.jmpi.launch.remote;

import io.jmpi.launch.host.OutputSink;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The output that an agent sends to the launcher, or the input that goes the other way. Each stream has one frame under
 * way at most, so a stalled reader of one holds up neither the others nor PMI and exits.
 */
final class Streams {
    private final Consumer<Frame> otherEnd;

    // Guarded by this.
    private final Set<Integer> untaken = new HashSet<>();
    private boolean lost;

    Streams(Consumer<Frame> otherEnd) {
        this.otherEnd = otherEnd;
    }

    OutputSink sink(int stream) {
        return new OutputSink() {
            // The end of output matters only to a line that was begun.
            private boolean endMatters = stream == Frame.INPUT;

            @Override
            public void write(byte[] bytes, int length) throws IOException, InterruptedException {
                endMatters = stream == Frame.INPUT || bytes[length - 1] != '\n';
                expect(stream);
                otherEnd.accept(new Frame(Kind.DATA, stream, Arrays.copyOf(bytes, length)));
                awaitTaken(stream);
            }

            @Override
            public void ended() {
                if (endMatters) {
                    otherEnd.accept(new Frame(Kind.DATA, stream));
                }
            }
        };
    }

    synchronized void onTaken(int stream) {
        untaken.remove(stream);
        notifyAll();
    }

    /** No stream waits for the other end from now on. */
    synchronized void lose() {
        lost = true;
        notifyAll();
    }

    private synchronized void expect(int stream) {
        untaken.add(stream);
    }

    private synchronized void awaitTaken(int stream) throws IOException, InterruptedException {
        while (untaken.contains(stream)) {
            if (lost) {
                throw new EOFException("the connection is lost");
            }
            wait();
        }
    }
}
