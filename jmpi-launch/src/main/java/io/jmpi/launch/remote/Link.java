package io.jmpi.launch.remote;

import io.jmpi.launch.host.OutputSink;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One end of an agent's standard input and output. One thread receives, and any may send. Each stream has one frame
 * under way at most, so a stalled reader of one holds up neither the others nor PMI and exits.
 */
final class Link {
    private static final int MAX_FRAME_BYTES = 1 << 28;
    private static final int MAX_GREETING_BYTES = 1 << 20;
    private static final List<Kind> KINDS = List.of(Kind.values());

    private final DataInputStream in;
    private final DataOutputStream out;

    private volatile boolean listening;
    private volatile boolean heard;

    /** Whether the other end has said that it is suspended, so that its silence means nothing. */
    volatile boolean excused;

    // Guarded by this.
    private final Set<Integer> untaken = new HashSet<>();
    private boolean lost;

    Link(InputStream in, OutputStream out) {
        this.in = new DataInputStream(new BufferedInputStream(in));
        this.out = new DataOutputStream(new BufferedOutputStream(out));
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

    void sendRaw(byte[] bytes) throws IOException {
        synchronized (out) {
            out.write(bytes);
            out.flush();
        }
    }

    /** Returns false if the other end has gone, which the receiving thread finds out and reports. */
    @SuppressWarnings("EnumOrdinal") // both ends run the same jar
    boolean send(Frame frame) {
        synchronized (out) {
            try {
                out.writeByte(frame.kind().ordinal());
                out.writeInt(frame.number());
                out.writeInt(frame.bytes().length);
                out.write(frame.bytes());
                // srun passes on whole lines only.
                out.writeByte('\n');
                out.flush();
                return true;
            } catch (IOException e) {
                return false;
            }
        }
    }

    /** The next frame that is not the link's own; an {@link EOFException} when the other end has gone. */
    Frame receive() throws IOException {
        listening = true;
        try {
            Frame frame = read();
            while (frame.kind() == Kind.TAKEN || frame.kind() == Kind.ALIVE) {
                if (frame.kind() == Kind.TAKEN) {
                    taken(frame.number());
                }
                frame = read();
            }
            return frame;
        } catch (IOException e) {
            lose();
            throw e;
        } finally {
            listening = false;
        }
    }

    /** Whether the receiving thread waits, and has got nothing since the last call. */
    boolean wasSilent() {
        boolean silent = listening && !heard && !excused;
        heard = false;
        return silent;
    }

    /** Sends a stream to the other end, which answers each frame when it has delivered it. */
    OutputSink sink(int stream) {
        return new OutputSink() {
            @Override
            public void write(byte[] bytes, int length) throws IOException, InterruptedException {
                expect(stream);
                send(new Frame(Kind.DATA, stream, Arrays.copyOf(bytes, length)));
                awaitTaken(stream);
            }

            @Override
            public void ended() {
                send(new Frame(Kind.DATA, stream));
            }
        };
    }

    private Frame read() throws IOException {
        int kind = in.readUnsignedByte();
        heard = true;
        int number = in.readInt();
        int length = in.readInt();
        if (kind < KINDS.size() && length >= 0 && length <= MAX_FRAME_BYTES) {
            byte[] bytes = in.readNBytes(length);
            if (in.readByte() == '\n') {
                return new Frame(KINDS.get(kind), number, bytes);
            }
        }
        throw new IOException("the connection garbles bytes, as a terminal does");
    }

    private synchronized void expect(int stream) {
        untaken.add(stream);
    }

    private synchronized void taken(int stream) {
        untaken.remove(stream);
        notifyAll();
    }

    /** No stream waits for the other end from now on. */
    synchronized void lose() {
        lost = true;
        notifyAll();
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
