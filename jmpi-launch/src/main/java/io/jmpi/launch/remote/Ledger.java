package io.jmpi.launch.remote;

import io.jmpi.launch.remote.Frame.Kind;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.Consumer;

/**
 * One end of the exchange between the launcher and one agent. It keeps each frame until the other end has confirmed
 * it, so that every frame arrives once and in order even if a host on the way is lost. Its owner's lock guards it.
 */
final class Ledger {
    /** Replies confirm most frames. */
    private static final int FRAMES_PER_RECEIPT = 32;

    private final int host;
    private final Consumer<Frame> way;
    private final Queue<Frame> unconfirmed = new ArrayDeque<>();
    private long sent;
    private long received;
    private long confirmed;

    /** The {@code way} drops frames while it is broken. */
    Ledger(int host, Consumer<Frame> way) {
        this.host = host;
        this.way = way;
    }

    void send(Frame frame) {
        confirmed = received;
        Frame numbered = frame.addressed(host, ++sent, confirmed);
        unconfirmed.add(numbered);
        way.accept(numbered);
    }

    /** Whether it is the next frame. One that has come before, or ahead of a lost one, is to be dropped. */
    boolean accept(Frame frame) {
        while (!unconfirmed.isEmpty() && unconfirmed.element().sequence() <= frame.received()) {
            unconfirmed.remove();
        }
        if (frame.sequence() != received + 1) {
            return false;
        }
        if (++received - confirmed >= FRAMES_PER_RECEIPT) {
            confirmed = received;
            way.accept(new Frame(Kind.RECEIPT, 0).addressed(host, 0, confirmed));
        }
        return true;
    }

    void resend() {
        unconfirmed.forEach(way);
    }
}
