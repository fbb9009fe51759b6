package io.jmpi.fabric;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.core.transport.Transport;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Objects;

/** The service that opens a transport between hosts: jmpi's own TCP, or libfabric. */
public final class NetworkProvider implements FabricProvider {
    /** For the service loader. */
    public NetworkProvider() {}

    @Override
    public List<Setting<?>> settings() {
        return FabricSettings.ALL;
    }

    @Override
    public Transport open(Settings settings, Bootstrap bootstrap, long jobKey, boolean oneHost) {
        return settings.get(CoreSettings.TRANSPORT).equals("tcp")
                ? openTcp(settings, bootstrap, new JobKey(jobKey), oneHost)
                : openLibfabric(settings, bootstrap, jobKey, oneHost);
    }

    private static Transport openTcp(Settings settings, Bootstrap bootstrap, JobKey key, boolean oneHost) {
        TcpWire wire;
        try {
            TcpListener listener = TcpListener.open(settings, bootstrap.rank(), bootstrap.size(), oneHost);
            wire = new TcpWire(listener, key, Clock.SYSTEM, bootstrap.rank(), bootstrap.size());
        } catch (IOException e) {
            throw new MpiException(ErrorClass.OTHER, "cannot listen on " + RdmaHost.name() + ": " + e.getMessage(), e);
        }
        try {
            return new FabricTransport(
                    wire, wire.waitSet, Clock.SYSTEM, new LauncherThread(), settings, bootstrap, key.session);
        } catch (RuntimeException e) {
            wire.waitSet.close();
            wire.close();
            throw e;
        }
    }

    private static Transport openLibfabric(Settings settings, Bootstrap bootstrap, long jobKey, boolean oneHost) {
        try (Arena arena = Arena.ofConfined()) {
            SignalHandlers handlers = new SignalHandlers(arena);
            try {
                Libfabric library = Libfabric.load(settings.get(FabricSettings.LIBRARY), bootstrap.size());
                handlers.restore();
                Discovery discovery = new Discovery(library, settings, oneHost);
                Discovery.Choice choice = discovery.choose();
                boolean verbs = Offer.isVerbs(Offer.of(choice.info()).provider());
                try {
                    return openOn(library, choice, settings, bootstrap, jobKey);
                } catch (MpiException e) {
                    if (!verbs) {
                        throw e;
                    }
                    String cause = e.getMessage() + ". "
                            + Objects.requireNonNullElse(RdmaHost.memlockAdvice(), "FI_LOG_LEVEL=warn shows why.");
                    if (!discovery.isAutomatic()) {
                        throw new MpiException(ErrorClass.OTHER, cause, e);
                    }
                    return openOn(library, discovery.fallBack(cause), settings, bootstrap, jobKey);
                }
            } finally {
                handlers.restore();
            }
        }
    }

    private static Transport openOn(
            Libfabric library, Discovery.Choice choice, Settings settings, Bootstrap bootstrap, long jobKey) {
        Domain domain = new Domain(library, choice.info(), jobKey);
        Endpoint endpoint = null;
        WaitSet waitSet = null;
        try {
            domain.open(bootstrap.size());
            endpoint = new Endpoint(domain, FabricTransport.OPERATIONS, choice.whyNotVerbs() != null);
            waitSet = new EpollSet(domain, endpoint);
            FabricTransport transport = new FabricTransport(
                    endpoint, waitSet, Clock.SYSTEM, new LauncherThread(), settings, bootstrap, jobKey);
            transport.explainFallBack(choice.whyNotVerbs());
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
        return Inspection.run(settings);
    }
}
