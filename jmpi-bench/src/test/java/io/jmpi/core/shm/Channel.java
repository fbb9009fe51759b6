package io.jmpi.core.shm;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.transport.FrameSink;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A real ring and doorbell, for one frame of a stress test. A ring is too large to make for each sample, so channels are
 * reused. That also takes them round many laps, with an older frame's words in every place.
 */
final class Channel implements FrameSink {
    static final int NOTHING = 0;
    static final int WHOLE = 1;
    static final int TORN = 2;

    private static final int KIND = 3;
    private static final int SENDER = 5;
    private static final Queue<Channel> IDLE = new ConcurrentLinkedQueue<>();

    private final Mailbox mailbox = Mailbox.inProcess(1);
    final Doorbell doorbell = new Doorbell(Arena.ofAuto().allocate(Doorbell.BYTES, 128), false);

    private final RingReader reader = new RingReader(mailbox, 8);
    private final RingWriter writer;
    private final long[] outgoing;
    private final long[] incoming;
    private long serial;
    private int received;

    private Channel(int bytes, boolean shared) {
        writer = open(mailbox, SENDER, shared);
        reader.poll(this, 0);
        outgoing = new long[bytes / Long.BYTES];
        incoming = new long[bytes / Long.BYTES];
    }

    /** The writer of the inbox, or else of the first lane, which the reader's next poll opens. */
    static RingWriter open(Mailbox mailbox, int sender, boolean shared) {
        RingWriter inbox = new RingWriter(mailbox, 0, sender);
        if (shared) {
            return inbox;
        }
        inbox.tryWrite(0, 0, 0, Memory.NOTHING, 0, 0);
        return new RingWriter(mailbox, 1, sender);
    }

    /** Each test has a JVM of its own, so all idle channels were made with the same arguments. */
    static Channel take(int bytes, boolean shared) {
        Channel idle = IDLE.poll();
        Channel channel = idle == null ? new Channel(bytes, shared) : idle;
        Arrays.fill(channel.outgoing, ++channel.serial);
        channel.received = NOTHING;
        return channel;
    }

    void write() {
        if (!writer.tryWrite(KIND, serial, ~serial, outgoing, 0, outgoing.length * Long.BYTES)) {
            throw new IllegalStateException("an empty ring is full");
        }
    }

    boolean hasFrame() {
        return reader.hasFrame();
    }

    /** Returns what has been received so far. */
    int read() {
        reader.poll(this, 0);
        return received;
    }

    /** Called after both actors. Returns what was received in the end. */
    int giveBack() {
        int outcome = read();
        doorbell.arm(false); // takes back a ring
        doorbell.disarm();
        IDLE.add(this);
        return outcome;
    }

    @Override
    public boolean onFrame(int peer, int kind, long first, long second, Payload payload, long offset, int bytes) {
        boolean whole = received == NOTHING
                && peer == SENDER
                && kind == KIND
                && first == serial
                && second == ~serial
                && bytes == incoming.length * Long.BYTES;
        if (whole) {
            payload.copyTo(offset, incoming, 0, bytes);
        }
        received = whole && Arrays.equals(outgoing, incoming) ? WHOLE : TORN;
        return true;
    }

    @Override
    public void onPeerLost(int peer, String cause) {
        throw new IllegalStateException(cause);
    }
}
