package io.jmpi.fabric.port;

import io.jmpi.core.settings.CoreSettings;
import io.jmpi.fabric.join.Line;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Sends empty messages over a line as signs of life, and notices when the other end falls silent. */
final class Heartbeat {
    /** A sign leaves within two beats, which is half the shortest time-out that the other end may have. */
    static final int BEAT_MILLIS = 250;

    static final long BEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(BEAT_MILLIS);

    /** A longer gap between polls is a pause of this process, and is not held against the other. */
    static final long LONGEST_GAP_NANOS = 2 * BEAT_NANOS;

    private final Line line;
    private final Duration timeout;
    private long lastPoll = System.nanoTime();
    private long lastBeat = lastPoll;
    private long silentNanos;
    private long bytesSeen;

    Heartbeat(Line line, Duration timeout) {
        this.line = line;
        this.timeout = timeout;
    }

    /** The next message that is no sign of life, if it is whole. Call it at least once a beat. */
    byte @Nullable [] poll() throws IOException {
        long now = System.nanoTime();
        if (now - lastBeat >= BEAT_NANOS && !line.hasUnsent()) {
            lastBeat = now;
            line.send(new byte[0]);
        }
        byte[] message = line.poll();
        while (message != null && message.length == 0) {
            message = line.poll();
        }
        silentNanos = line.bytesRead() != bytesSeen ? 0 : silentNanos + Math.min(now - lastPoll, LONGEST_GAP_NANOS);
        bytesSeen = line.bytesRead();
        lastPoll = now;
        if (silentNanos > timeout.toNanos()) {
            throw new SocketTimeoutException("no answer for " + timeout.toSeconds() + " s ("
                    + CoreSettings.PEER_TIMEOUT.name() + "), so its host is down or cut off, or its process is paused");
        }
        return message;
    }
}
