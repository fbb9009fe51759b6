package io.jmpi.core.identity;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Bridge;
import io.jmpi.core.transport.FabricProvider;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The processes that a rank can name: those of its world, and the <em>foreign</em> ones of other jobs that it has met. */
public final class Acquaintances {
    private final Engine engine;
    private final Settings settings;
    private final Hosts world;
    private final long session;
    private final String launcherJob;

    // Written under the engine's lock, and read by any thread.
    private final Map<Integer, Identity> foreign = new ConcurrentHashMap<>();
    private final Map<Identity, Integer> peers = new ConcurrentHashMap<>();

    /** Under that lock. */
    private @Nullable Bridge bridge;

    public Acquaintances(Engine engine, Settings settings, Hosts world, long session, String launcherJob) {
        this.engine = engine;
        this.settings = settings;
        this.world = world;
        this.session = session;
        this.launcherJob = launcherJob;
    }

    public Identity identityOf(int peer) {
        return peer < world.ranks()
                ? new Identity(session, peer, world.hostOf(peer), launcherJob)
                : Objects.requireNonNull(foreign.get(peer));
    }

    /** -1 if this rank has not met it. */
    public int peerOf(Identity process) {
        return process.session() == session ? process.rank() : peers.getOrDefault(process, -1);
    }

    /** The same by jmpiexec's names. */
    public int peerOf(String job, int rank) {
        if (job.equals(launcherJob)) {
            return rank;
        }
        return peers.entrySet().stream()
                .filter(each -> each.getKey().rank() == rank
                        && each.getKey().launcherJob().equals(job))
                .mapToInt(Map.Entry::getValue)
                .max()
                .orElse(-1);
    }

    /** For peers of several jobs, which share no memory, and differ in whether they are crowded. */
    public Hosts hostsOf(int[] members) {
        Map<Identity, Integer> labels = new HashMap<>();
        return new Hosts(
                IntStream.of(members)
                        .mapToObj(this::identityOf)
                        .map(each -> new Identity(each.session(), 0, each.host(), ""))
                        .mapToInt(host -> labels.computeIfAbsent(host, _ -> labels.size()))
                        .toArray(),
                false);
    }

    /** What must be the same in jobs that meet, since their ranks plan collectives alike. It throws if this job cannot meet any. */
    public String terms() {
        if (settings.given(CoreSettings.TRACE) != null) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "a trace holds one world, so a traced job can neither spawn nor join another");
        }
        return KnownSettings.all().stream()
                .filter(each -> each.equals(CoreSettings.CHECK) || each.name().startsWith("jmpi.collective."))
                .filter(each -> !each.name().equals("jmpi.collective.schedule")) // only the world follows those
                .filter(each ->
                        settings.given(each) != null && !each.defaultText().equalsIgnoreCase(settings.given(each)))
                .map(each -> each.name() + "=" + settings.given(each))
                .collect(Collectors.joining(", ", "{", "}"));
    }

    /** See {@link Bridge#card}. The first call opens the bridge. */
    public byte[] card(boolean beyondHost) {
        FabricProvider provider = FabricProvider.required();
        return engine.locked(() -> {
            if (!engine.health.isSound()) {
                throw engine.health.why().exception("connect", engine.protocol.rank);
            } else if (bridge == null) {
                bridge = provider.openBridge(settings);
                engine.addBridge(bridge.transport());
            }
            return bridge.card(beyondHost);
        });
    }

    /** After {@link #card}. It does nothing if this rank knows the process already. */
    public void introduce(Identity process, byte[] card) {
        engine.runLocked(() -> {
            if (peerOf(process) < 0) {
                Bridge open = Objects.requireNonNull(bridge);
                open.introduce(engine.protocol.peerCount(), card);
                int peer = engine.protocol.addPeer(open.transport(), "rank " + process.rank() + " of another job");
                foreign.put(peer, process);
                peers.put(process, peer);
            }
        });
    }
}
