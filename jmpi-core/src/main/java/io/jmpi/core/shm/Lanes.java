package io.jmpi.core.shm;

import io.jmpi.core.transport.FrameSink;
import org.jspecify.annotations.Nullable;

/**
 * The rings that a rank reads: its inbox, and the lanes that peers have opened. A peer announces its lane in its last
 * frame through the inbox, so its frames stay in order.
 */
final class Lanes {
    private static final int FRAMES_PER_POLL = 64;

    private final Mailbox mailbox;
    private final RingReader[] readers;
    private final @Nullable RingReader[] byPeer;
    private int open = 1;
    private int firstPolled;

    Lanes(Mailbox mailbox, int jobSize) {
        byPeer = new RingReader[jobSize];
        this.mailbox = mailbox;
        readers = new RingReader[mailbox.lanes() + 1];
        readers[0] = new RingReader(mailbox.inbox());
    }

    void open(int lane, int peer) {
        RingReader reader = new RingReader(mailbox.lane(lane));
        readers[open++] = reader;
        byPeer[peer] = reader;
    }

    @Nullable
    RingReader from(int peer) {
        return byPeer[peer];
    }

    int poll(FrameSink sink) {
        int frames = 0;
        int rings = open;
        for (int n = 0, i = firstPolled; n < rings; n++) {
            RingReader reader = readers[i];
            i = i + 1 == rings ? 0 : i + 1;
            for (int limit = frames + FRAMES_PER_POLL; frames < limit && reader.hasFrame(); ) {
                frames++;
                if (!reader.deliver(sink, this)) {
                    firstPolled = i; // so that a busy peer cannot starve the others
                    return frames;
                }
            }
        }
        return frames;
    }

    boolean isInboxDrained() {
        return readers[0].isDrained();
    }

    boolean hasFrame() {
        for (int i = 0; i < open; i++) {
            if (readers[i].hasFrame()) {
                return true;
            }
        }
        return false;
    }
}
