package io.jmpi.launch.remote;

import io.jmpi.launch.remote.Frame.Kind;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One end of the connection between an agent and its parent. One thread receives. Any may send, and none waits for
 * that, so a host that takes nothing holds up no other. {@link Streams} and {@link #sendPaced} bound what is queued.
 */
final class Link {
    private static final int MAX_FRAME_BYTES = 1 << 28;
    private static final int MAX_GREETING_BYTES = 1 << 20;
    private static final int PACED_FRAMES = 16;
    private static final List<Kind> KINDS = List.of(Kind.values());

    private final DataInputStream in;
    private final DataOutputStream out;

    private volatile boolean listening;
    private volatile boolean heard;

    /** Whether the other end has said that it is suspended, so that its silence means nothing. */
    volatile boolean excused;

    // Guarded by this. A frame leaves the queue once it is written.
    private final Queue<Frame> unsent = new ArrayDeque<>();
    private boolean hasWriter;
    private boolean closing;
    private boolean closed;

    Link(InputStream in, OutputStream out) {
        this.in = new DataInputStream(new BufferedInputStream(in));
        this.out = new DataOutputStream(new BufferedOutputStream(out));
    }

    /** Closing it ends only the sending half, so the socket is still its owner's to close. */
    static Link over(Socket socket) throws IOException {
        socket.setTcpNoDelay(true);
        return new Link(socket.getInputStream(), new FilterOutputStream(socket.getOutputStream()) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                this.out.write(bytes, offset, length);
            }

            @Override
            public void close() throws IOException {
                socket.shutdownOutput();
            }
        });
    }

    /** Skips what login scripts print, up to the end of this line. */
    void awaitLine(String line) throws IOException {
        byte[] wanted = ("\n" + line + "\n").getBytes(StandardCharsets.US_ASCII);
        int matched = 0;
        for (int count = 0; matched < wanted.length; count++) {
            byte next = in.readByte();
            matched = next == wanted[matched] ? matched + 1 : next == '\n' ? 1 : 0;
            if (count > MAX_GREETING_BYTES) {
                throw new IOException("its login prints without end");
            }
        }
    }

    /** Only before the first frame. If the other end has gone, a read finds that out, and why. */
    void sendRaw(byte[] bytes) {
        try {
            out.write(bytes);
            out.flush();
        } catch (IOException e) {
            // A shell's own last words say more than "broken pipe".
        }
    }

    /** Passes all further bytes on to another link, until either has ended. */
    void pourInto(Link other) {
        byte[] bytes = new byte[1 << 16];
        try (OutputStream target = other.out) {
            for (int count = in.read(bytes); count >= 0; count = in.read(bytes)) {
                target.write(bytes, 0, count);
                target.flush();
            }
        } catch (IOException e) {
            // The two far ends find that out themselves.
        }
    }

    /** It is dropped if the link is closed or broken, which the receiving thread finds out and reports. */
    synchronized void send(Frame frame) {
        if (!closing) {
            unsent.add(frame);
            wakeWriter();
        }
    }

    /** Waits until little else is queued. */
    synchronized void sendPaced(Frame frame) throws EOFException, InterruptedException {
        while (!closing && unsent.size() >= PACED_FRAMES) {
            wait();
        }
        if (closing) {
            throw new EOFException("the connection is lost");
        }
        send(frame);
    }

    /** Ends this direction, after what is queued. */
    synchronized void close() {
        closing = true;
        wakeWriter();
    }

    /** Waits for what is queued, and for a close, until this {@link System#nanoTime} at most. */
    synchronized void awaitSent(long deadline) {
        try {
            while (!closed && (closing || !unsent.isEmpty()) && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The next frame that is no heartbeat; an {@link EOFException} when the other end has gone. */
    Frame receive() throws IOException {
        listening = true;
        try {
            Frame frame = read(MAX_FRAME_BYTES);
            while (frame.kind() == Kind.ALIVE) {
                frame = read(MAX_FRAME_BYTES);
            }
            return frame;
        } finally {
            listening = false;
        }
    }

    /** The very next frame, which must not be longer than this. */
    Frame read(int maxBytes) throws IOException {
        int kind = in.readUnsignedByte();
        heard = true;
        int number = in.readInt();
        int host = in.readInt();
        long sequence = in.readLong();
        long received = in.readLong();
        int length = in.readInt();
        if (kind < KINDS.size() && length >= 0 && length <= maxBytes) {
            byte[] bytes = in.readNBytes(length);
            if (in.readByte() == '\n') {
                return new Frame(KINDS.get(kind), number, bytes, host, sequence, received);
            }
        }
        throw new IOException("the connection garbles bytes, as a terminal does");
    }

    /** Whether the receiving thread waits, and has got nothing since the last call. */
    boolean wasSilent() {
        boolean silent = listening && !heard && !excused;
        heard = false;
        return silent;
    }

    private void wakeWriter() {
        if (!hasWriter) {
            hasWriter = true;
            Background.start("jmpiexec-send", this::writeAll);
        }
        notifyAll();
    }

    private void writeAll() {
        try (out) {
            for (Frame frame = awaitFrame(); frame != null; frame = awaitFrame()) {
                write(frame);
                if (isLast()) {
                    out.flush();
                }
                onWritten();
            }
        } catch (IOException | InterruptedException e) {
            // The other end has gone.
        } finally {
            onClosed();
        }
    }

    @SuppressWarnings("EnumOrdinal") // both ends run the same jar
    private void write(Frame frame) throws IOException {
        out.writeByte(frame.kind().ordinal());
        out.writeInt(frame.number());
        out.writeInt(frame.host());
        out.writeLong(frame.sequence());
        out.writeLong(frame.received());
        out.writeInt(frame.bytes().length);
        out.write(frame.bytes());
        // srun passes on whole lines only.
        out.writeByte('\n');
    }

    private synchronized @Nullable Frame awaitFrame() throws InterruptedException {
        while (unsent.isEmpty() && !closing) {
            wait();
        }
        return unsent.peek();
    }

    private synchronized boolean isLast() {
        return unsent.size() == 1;
    }

    private synchronized void onWritten() {
        unsent.remove();
        notifyAll();
    }

    private synchronized void onClosed() {
        closing = true;
        closed = true;
        unsent.clear();
        notifyAll();
    }
}
