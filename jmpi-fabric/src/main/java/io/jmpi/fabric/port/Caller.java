package io.jmpi.fabric.port;

import io.jmpi.fabric.join.Line;
import io.jmpi.fabric.join.Messages;
import io.jmpi.fabric.join.Proofs;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The port's end of a connection that is not accepted yet. It opens as {@link Proofs} describes. No call waits. */
final class Caller {
    /** For a caller to prove the secret. */
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(30);

    final Line line;

    private final PortTerms terms;
    private final Proofs proofs;
    private final long cameAt = System.nanoTime();
    private byte @Nullable [] hello;
    private byte[] challenge = {};
    private @Nullable Heartbeat heartbeat;

    Caller(Line line, PortTerms terms, Proofs proofs) {
        this.line = line;
        this.terms = terms;
        this.proofs = proofs;
    }

    boolean hasGreeted() {
        return hello != null;
    }

    boolean isProved() {
        return heartbeat != null;
    }

    /** Throws if it has gone, or is to be turned away. */
    void advance() throws IOException {
        if (heartbeat != null) {
            Messages.require(heartbeat.poll() == null);
            return;
        }
        byte[] message = line.poll();
        if (message == null) {
            Messages.require(System.nanoTime() - cameAt < PATIENCE_NANOS);
        } else if (hello == null) {
            var _ = PortTerms.releaseIn(message, PortTerms.HELLO);
            hello = message;
            challenge = terms.greeting(PortTerms.CHALLENGE, proofs.newNonce());
            line.send(challenge);
        } else {
            boolean proved = MessageDigest.isEqual(proofs.ofFollower(hello, challenge), message);
            line.send(proved ? proofs.ofLeader(hello, challenge) : new byte[0]);
            // A caller of another release reports that itself. The port goes on for the others.
            Messages.require(
                    proved && PortTerms.releaseIn(hello, PortTerms.HELLO).equals(terms.release()));
            heartbeat = new Heartbeat(line, terms.peerTimeout());
        }
    }
}
