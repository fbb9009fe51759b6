package io.jmpi.cli.doctor;

import io.jmpi.MpiException;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.core.transport.Port;
import io.jmpi.core.transport.PortLine;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A host's end of all its links. Of two partners one calls the other's port, and then the other dials it to join their job, so
 * both directions must connect.
 */
final class LinkEnd {
    private static final Duration WARM_UP = Duration.ofMillis(300);

    private final FabricProvider fabric = FabricProvider.required();
    private final Settings settings;
    private final Port port;

    /** A join would pass over variables that this process may have inherited from a rank. */
    private final Map<String, String> given = new HashMap<>();

    /** By round, the callers that have come while this host waited for an earlier one. */
    private final NavigableMap<Integer, PortLine> early = new TreeMap<>();

    private boolean warm;

    LinkEnd(Settings settings) {
        this.settings = settings;
        for (Setting<?> setting : KnownSettings.all()) {
            String value = settings.given(setting);
            if (value != null) {
                given.put(setting.name(), value);
            }
        }
        port = fabric.openPort(settings, true);
    }

    /** It holds a secret. */
    String portName() {
        return port.name();
    }

    /** @param partnersPort null if the partner calls */
    Reading measure(int round, @Nullable String partnersPort, Deadline deadline) throws InterruptedException {
        LinkTrial trial = new LinkTrial(partnersPort == null ? 1 : 0, given, warm ? Duration.ZERO : WARM_UP, deadline);
        Reading reading =
                trial.run(() -> partnersPort == null ? await(round, deadline) : call(partnersPort, round, deadline));
        warm |= reading instanceof Reading.Timed;
        return reading;
    }

    private PortLine call(String partnersPort, int round, Deadline deadline) {
        PortLine line = fabric.callPort(partnersPort, settings, deadline::check);
        try {
            line.swap(ByteBuffer.allocate(Integer.BYTES).putInt(round).array(), deadline::check);
            return line;
        } catch (MpiException e) {
            line.close();
            throw e;
        }
    }

    /** Synchronized, since the thread of the round before may not have seen its deadline yet. */
    private synchronized PortLine await(int round, Deadline deadline) {
        while (!early.containsKey(round)) {
            PortLine line = port.accept(deadline::check);
            try {
                early.put(
                        ByteBuffer.wrap(line.swap(new byte[0], deadline::check)).getInt(), line);
            } catch (MpiException _) {
                line.close(); // a caller that has given up must not fail the link of another
            }
        }
        Map<Integer, PortLine> late = early.headMap(round);
        late.values().forEach(PortLine::close);
        late.clear();
        return early.remove(round);
    }
}
