package io.jmpi.core.dynamic;

import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.JobControl;
import io.jmpi.core.bootstrap.PublishedNames;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.core.transport.Port;
import io.jmpi.spi.Connections;
import io.jmpi.spi.Failure;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a rank keeps for meeting other groups: its ports, its published names, and its parent. Any thread may call. */
public final class Connector {
    final Bootstrap bootstrap;
    final Settings settings;

    /** Whether the job spans hosts. If not, a port listens on loopback only. */
    final boolean spansHosts;

    private final long session;

    // Under this object's monitor.
    private final Map<String, Port> ports = new HashMap<>();
    private @Nullable PublishedNames names;
    private boolean closed;

    private volatile @Nullable Intercomm parent;

    public Connector(Bootstrap bootstrap, Settings settings, long session, boolean spansHosts) {
        this.bootstrap = bootstrap;
        this.settings = settings;
        this.session = session;
        this.spansHosts = spansHosts;
    }

    /** The calls of one communicator. */
    public Connections of(Communicator comm) {
        return new Connecting(this, comm);
    }

    /** Collective over a world that was spawned. */
    public void meetParent(Communicator world, JobControl launcher, String port) {
        Intercomm met = of(world).connect(port, 0);
        met.setName("MPI_COMM_PARENT");
        parent = met;
        launcher.ready();
    }

    @Nullable
    Intercomm parent() {
        return parent;
    }

    synchronized Port openPort(boolean beyondHost) {
        requireOpen();
        Port port = FabricProvider.required().openPort(settings, beyondHost);
        ports.put(port.name(), port);
        return port;
    }

    /** Programs pass names around in padded arrays, and {@code trim} takes off NULs too. */
    synchronized Port port(@Nullable String name) {
        Port port = name == null ? null : ports.get(name.trim());
        if (port == null) {
            throw new MpiException(ErrorClass.PORT, "the port is not one that this rank has open");
        }
        return port;
    }

    synchronized void closePort(String name) {
        Port port = port(name);
        ports.remove(port.name());
        port.close();
    }

    synchronized PublishedNames names() {
        requireOpen();
        if (names == null) {
            names = PublishedNames.of(bootstrap, settings, session);
        }
        return names;
    }

    private void requireOpen() {
        if (closed) {
            throw new MpiException(ErrorClass.COMM, Failure.sessionClosed().detail());
        }
    }

    /** Before the line to the launcher is closed. */
    public synchronized void close() {
        closed = true;
        ports.values().forEach(Port::close);
        if (names != null) {
            names.close();
        }
    }
}
