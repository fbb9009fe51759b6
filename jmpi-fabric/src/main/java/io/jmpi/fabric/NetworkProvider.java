package io.jmpi.fabric;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Rendezvous;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.GuestBootstrap;
import io.jmpi.core.bootstrap.JoinAddress;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.JoinSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Bridge;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.core.transport.Port;
import io.jmpi.core.transport.PortLine;
import io.jmpi.core.transport.Transport;
import io.jmpi.fabric.join.Introductions;
import io.jmpi.fabric.join.Joiner;
import io.jmpi.fabric.port.ListeningPort;
import io.jmpi.fabric.port.PortCall;
import io.jmpi.fabric.port.PortTerms;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.time.Duration;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** The service that joins a job with no launcher, and opens bridges, ports, and a transport between hosts: jmpi's own TCP, or libfabric. */
public final class NetworkProvider implements FabricProvider {
    /** Called by reflection. */
    public NetworkProvider() {}

    @Override
    public List<Setting<?>> settings() {
        return FabricSettings.ALL;
    }

    @Override
    public Transport open(Settings settings, Bootstrap bootstrap, long jobKey, BitSet neighbours) {
        boolean oneHost = neighbours.cardinality() == bootstrap.size();
        LibfabricUse use = LibfabricUse.of(settings);
        try {
            Set<InetAddress> connecting = oneHost ? Set.of() : NetworkProbe.run(settings, bootstrap, neighbours, use);
            String whyNotRdma = null;
            if (use != LibfabricUse.NEVER) {
                try {
                    int localRank = neighbours.get(0, bootstrap.rank()).cardinality();
                    return openLibfabric(
                            settings,
                            bootstrap,
                            jobKey,
                            new Discovery.Seat(bootstrap.size(), localRank, oneHost, connecting));
                } catch (MpiException e) {
                    if (use == LibfabricUse.ALWAYS) {
                        throw e;
                    }
                    whyNotRdma = e.getMessage();
                }
            }
            return openTcp(settings, bootstrap, new JobKey(jobKey), oneHost, whyNotRdma);
        } catch (IOException e) {
            throw noSocket(ErrorClass.OTHER, e);
        }
    }

    @Override
    public GuestBootstrap join(JoinAddress address, Settings settings) {
        try {
            return address.size() == 1
                    ? Joiner.alone()
                    : joiner(Joiner.thisRelease(), settings)
                            .join(address, Objects.requireNonNull(JoinSettings.key(settings)));
        } catch (IOException e) {
            throw noSocket(ErrorClass.OTHER, e);
        }
    }

    @Override
    public GuestBootstrap join(int rank, Rendezvous rendezvous, Settings settings) {
        try {
            Joiner joiner;
            String release = Joiner.thisRelease();
            Introductions introductions = new Introductions(release, rank, rendezvous);
            byte[] key;
            TcpListener listener;
            try {
                key = Objects.requireNonNullElse(JoinSettings.key(settings), new byte[0]);
                joiner = joiner(release, settings);
                listener = rank == 0 ? TcpListener.open(forSockets(settings), 0, JoinAddress.MOST_RANKS, false) : null;
            } catch (MpiException | IOException e) {
                introductions.decline(e);
                throw e;
            }
            return listener == null
                    ? introductions.follow(joiner, key)
                    : introductions.lead(joiner, key, listener.channel(), listener.hosts());
        } catch (IOException e) {
            throw noSocket(ErrorClass.OTHER, e);
        }
    }

    @Override
    public Bridge openBridge(Settings settings) {
        try {
            return TcpBridge.open(Joiner.thisRelease(), forSockets(settings), Clock.SYSTEM);
        } catch (IOException e) {
            throw noSocket(ErrorClass.PORT, e);
        }
    }

    @Override
    public Port openPort(Settings settings, boolean beyondHost) {
        try {
            PortTerms terms = portTerms(settings);
            TcpListener listener = TcpListener.forOtherJobs(forSockets(settings), beyondHost);
            return ListeningPort.open(terms, listener.channel(), listener.port(), listener.hosts());
        } catch (IOException e) {
            throw noSocket(ErrorClass.PORT, e);
        }
    }

    @Override
    public PortLine callPort(String port, Settings settings, Runnable check) {
        try {
            return PortCall.make(portTerms(settings), port, check);
        } catch (IOException e) {
            throw noSocket(ErrorClass.PORT, e);
        }
    }

    /** An RDMA device that is named as the interface means nothing to a socket. */
    private static Settings forSockets(Settings settings) {
        InterfaceFilter filter = settings.get(FabricSettings.INTERFACE);
        return !filter.isAny() && new Adapters(KernelFiles.HOST).names().contains(filter.text())
                ? settings.with(Map.of(FabricSettings.INTERFACE.name(), InterfaceFilter.ANY.text()))
                : settings;
    }

    private static PortTerms portTerms(Settings settings) throws IOException {
        return new PortTerms(
                Joiner.thisRelease(),
                Duration.ofSeconds(settings.get(FabricSettings.CONNECT_TIMEOUT)),
                Duration.ofSeconds(settings.get(CoreSettings.PEER_TIMEOUT)));
    }

    private static Joiner joiner(String release, Settings settings) {
        Duration timeout = Duration.ofSeconds(settings.get(FabricSettings.CONNECT_TIMEOUT));
        return new Joiner(release, RdmaHost.name(), timeout);
    }

    static MpiException noSocket(ErrorClass errorClass, IOException cause) {
        return new MpiException(
                errorClass,
                "cannot get a socket on " + RdmaHost.name() + ": " + cause.getMessage() + ". Is ulimit -n too low?",
                cause);
    }

    /** A guest's bootstrap answers at once. */
    private static Executor executorFor(Bootstrap bootstrap) {
        return bootstrap instanceof GuestBootstrap ? Runnable::run : new LauncherThread();
    }

    private static Transport openTcp(
            Settings settings, Bootstrap bootstrap, JobKey key, boolean oneHost, @Nullable String whyNotRdma)
            throws IOException {
        TcpListener listener = TcpListener.open(settings, bootstrap.rank(), bootstrap.size(), oneHost);
        TcpCircle job = new JobCircle(key, bootstrap.rank(), bootstrap.size());
        TcpWire wire = new TcpWire(listener, job, Clock.SYSTEM, whyNotRdma != null);
        try {
            FabricTransport transport = new FabricTransport(
                    wire, wire.waitSet, Clock.SYSTEM, executorFor(bootstrap), settings, bootstrap, key.session);
            transport.explainFallBack(whyNotRdma);
            return transport;
        } catch (RuntimeException e) {
            wire.waitSet.close();
            wire.close();
            throw e;
        }
    }

    /** One at a time, since the signal handlers and the variables are the whole process's. */
    private static synchronized Transport openLibfabric(
            Settings settings, Bootstrap bootstrap, long jobKey, Discovery.Seat seat) {
        try (Arena arena = Arena.ofConfined()) {
            SignalHandlers handlers = new SignalHandlers(arena);
            try {
                Libfabric library = Libfabric.load(settings.get(FabricSettings.LIBRARY));
                handlers.restore();
                Discovery discovery = new Discovery(library, settings, seat);
                while (true) {
                    Discovery.Choice choice = discovery.choose();
                    Domain domain = new Domain(library, choice.info(), jobKey, discovery.termsOf(choice.offer()));
                    try {
                        return openOn(domain, choice, settings, bootstrap, jobKey);
                    } catch (MpiException e) {
                        discovery.passOver(choice.offer(), e);
                    }
                }
            } finally {
                handlers.restore();
            }
        }
    }

    private static Transport openOn(
            Domain domain, Discovery.Choice choice, Settings settings, Bootstrap bootstrap, long jobKey) {
        Endpoint endpoint = null;
        WaitSet waitSet = null;
        try {
            domain.open(bootstrap.size());
            endpoint = new Endpoint(
                    domain, FabricTransport.OPERATIONS, FabricTransport.SPARE_OPERATIONS, choice.whyNotRdma() != null);
            waitSet = new EpollSet(domain, endpoint);
            FabricTransport transport = new FabricTransport(
                    domain.terms.packetsOnly() ? new PacketsOnly(endpoint) : endpoint,
                    waitSet,
                    Clock.SYSTEM,
                    executorFor(bootstrap),
                    settings,
                    bootstrap,
                    jobKey);
            transport.explainFallBack(choice.whyNotRdma());
            return transport;
        } catch (RuntimeException e) {
            if (waitSet != null) {
                waitSet.close();
            }
            if (endpoint != null) {
                endpoint.close();
            } else {
                domain.close();
            }
            throw e;
        }
    }

    @Override
    public Report inspect(Settings settings) {
        synchronized (NetworkProvider.class) { // as openLibfabric
            return Inspection.run(settings);
        }
    }
}
