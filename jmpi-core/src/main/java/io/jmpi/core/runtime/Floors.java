package io.jmpi.core.runtime;

import io.jmpi.core.memory.Addresses;
import io.jmpi.core.observe.Checking;
import io.jmpi.core.observe.Tracer;
import io.jmpi.core.observe.TracerProvider;
import io.jmpi.core.operation.DirectGateway;
import io.jmpi.core.operation.Gateway;
import io.jmpi.core.operation.LocalRank;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.progress.Progress;
import io.jmpi.core.progress.Scheduler;
import io.jmpi.core.recovery.Survival;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Transport;
import io.jmpi.core.watch.RankWatch;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One rank's floors from the protocol up to the watch, put together. The helpers are not started. */
public final class Floors {
    public final Engine engine;
    public final LocalRank home;
    public final Survival survival;
    public final RankWatch watch;

    final @Nullable Tracer tracer;

    public Floors(Wiring wiring, Settings settings, Scheduler scheduler) {
        Transport local = wiring.local();
        Transport remote = wiring.remote();
        Transport[] routes = new Transport[wiring.size()];
        for (int rank = 0; rank < routes.length; rank++) {
            routes[rank] = remote == null || wiring.localPeers().get(rank) ? local : remote;
        }
        Addresses addresses = new Addresses(wiring.host());
        String mode =
                settings.get(CoreSettings.PROGRESS).toUpperCase(Locale.ROOT).replace('-', '_');
        engine = new Engine(
                wiring.rank(),
                remote == null ? List.of(local) : List.of(local, remote),
                routes,
                settings.get(CoreSettings.UNEXPECTED_BUDGET),
                addresses,
                Progress.Mode.valueOf(mode),
                scheduler);
        Gateway direct = new DirectGateway(engine);
        Checking checking = settings.get(CoreSettings.CHECK).equals("on") ? new Checking(direct, engine) : null;
        Gateway checked = checking == null ? direct : checking;
        String folder = settings.get(CoreSettings.TRACE);
        tracer = folder.isEmpty() ? null : TracerProvider.required().around(checked, folder);
        home = new LocalRank(engine, tracer == null ? checked : tracer, addresses, settings);
        survival = new Survival(home);
        watch = new RankWatch(home, survival, checking);
    }
}
