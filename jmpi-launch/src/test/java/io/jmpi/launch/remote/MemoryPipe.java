package io.jmpi.launch.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;

/** One direction of a connection in memory. The JDK's piped streams poll once a second, and are tied to threads. */
final class MemoryPipe {
    private final Queue<ByteBuffer> chunks = new ArrayDeque<>();
    private boolean closed;

    final InputStream in = new InputStream() {
        @Override
        public int read() throws IOException {
            byte[] one = new byte[1];
            return take(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
            return take(bytes, offset, length);
        }
    };

    final OutputStream out = new OutputStream() {
        @Override
        public void write(int value) throws IOException {
            add(new byte[] {(byte) value});
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            add(Arrays.copyOfRange(bytes, offset, offset + length));
        }

        @Override
        public void close() {
            end();
        }
    };

    /** Ends it, and loses what has not been read. */
    synchronized void sever() {
        chunks.clear();
        end();
    }

    private synchronized void end() {
        closed = true;
        notifyAll();
    }

    private synchronized void add(byte[] bytes) throws IOException {
        if (closed) {
            throw new IOException("the pipe is closed");
        }
        chunks.add(ByteBuffer.wrap(bytes));
        notifyAll();
    }

    private synchronized int take(byte[] bytes, int offset, int length) throws IOException {
        try {
            while (chunks.isEmpty() && !closed) {
                wait();
            }
        } catch (InterruptedException e) {
            throw new InterruptedIOException();
        }
        ByteBuffer first = chunks.peek();
        if (first == null) {
            return -1;
        }
        int count = Math.min(length, first.remaining());
        if (!first.get(bytes, offset, count).hasRemaining()) {
            chunks.remove();
        }
        return count;
    }
}
