package io.jmpi.core.engine;

import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;

/** Looks for peers that have left or died, on a progress thread's tick, whether or not a caller polls meanwhile. */
final class Lookout {
    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(120);

    /** Even with {@code jmpi.progress=none} a rank must take connections and signs of life, or it would seem lost. */
    private static final long LONGEST_ABSENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    private final Engine engine;
    private final long absenceNanos;
    private long lastCheck = System.nanoTime();
    private long lastPresence = lastCheck;

    Lookout(Engine engine) {
        this.engine = engine;
        long timeout = TimeUnit.SECONDS.toNanos(engine.settings().get(CoreSettings.PEER_TIMEOUT));
        absenceNanos = Math.min(LONGEST_ABSENCE_NANOS, timeout / 4);
    }

    /** Under the lock. It may send and poll. */
    void look(long now) {
        Progress progress = engine.progress;
        boolean network = engine.transports.size() > 1;
        if (progress.mode != Progress.Mode.NONE || progress.pollers > 0 || !progress.sleepers.isEmpty()) {
            Departures.sweep(engine);
        } else if (network && now - lastPresence > absenceNanos) {
            lastPresence = now;
            progress.step(Effort.HELPING);
        }
        if (now - lastCheck > CHECK_NANOS && engine.isHealthy()) {
            lastCheck = now;
            BitSet awaited = network ? Departures.awaited(engine) : new BitSet();
            for (Transport transport : engine.transports) {
                transport.checkPeers(awaited);
            }
        }
    }
}
