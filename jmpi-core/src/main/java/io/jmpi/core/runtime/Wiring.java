package io.jmpi.core.runtime;

import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.shm.Host;
import io.jmpi.core.transport.Transport;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * How a rank is connected.
 *
 * @param localPeers the ranks that {@code local} reaches, this one included; {@code remote} reaches the others
 * @param session tells the job from all others, and is no secret
 */
public record Wiring(
        int rank,
        int size,
        Transport local,
        BitSet localPeers,
        @Nullable Transport remote,
        Host host,
        Hosts hosts,
        long session) {
    /** For a guest that has got no engine. */
    void abandon() {
        if (remote != null) {
            remote.close();
        }
        local.close();
        host.vacate(false);
    }
}
