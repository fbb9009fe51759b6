package io.jmpi.launch.remote;

import io.jmpi.launch.remote.Frame.Kind;
import java.util.function.BooleanSupplier;

/** Asks an agent whether it is there now, which a {@link Heartbeat} tells only after its timeout. */
final class Pings {
    private final Link link;

    // Guarded by this.
    private int asked;
    private int answered;
    private boolean sending;

    Pings(Link link) {
        this.link = link;
    }

    /** It never blocks. The result tells whether the agent has answered since this call. */
    synchronized BooleanSupplier ask() {
        int number = ++asked;
        if (!sending) {
            sending = true;
            Thread.ofPlatform().daemon().name("jmpiexec-ping").start(this::send);
        }
        return () -> isAnswered(number);
    }

    /** An answer holds for all earlier questions too. */
    synchronized void onAnswer(int number) {
        answered = Math.max(answered, number);
    }

    private synchronized boolean isAnswered(int number) {
        return answered >= number;
    }

    private void send() {
        for (int number = next(0); number > 0; number = next(number)) {
            link.send(new Frame(Kind.PING, number));
        }
    }

    /** The latest question, or 0 if that has been sent. */
    private synchronized int next(int sent) {
        sending = asked > sent;
        return sending ? asked : 0;
    }
}
