package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.memory.Addresses;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.RemoteMemory;
import java.lang.foreign.Arena;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** What all of one rank's {@link Context}s share. */
public final class LocalRank {
    public final Engine engine;
    public final Settings settings;
    public final CallLogs callLogs = new CallLogs();
    public final Holdings holdings = new Holdings();
    public final Context world;

    /** Of the messages that a tuned job sends to rank 0, which need not stay for them. */
    public volatile long tuningEnvelope = -1;

    final Gateway gateway;
    final Addresses addresses;
    final ScratchPool scratch = new ScratchPool();

    /** The writes to files that are under way or have failed. Under the engine's lock. */
    final Set<BackgroundWork<?>> unsettledWrites = new LinkedHashSet<>();

    /** The puts and gets by RDMA that still use their buffers. Under the engine's lock. */
    final Set<RemoteAccess> remoteAccesses = new LinkedHashSet<>();

    private final AtomicInteger lastContextId = new AtomicInteger();

    public LocalRank(Engine engine, Gateway gateway, Addresses addresses, Settings settings) {
        this.engine = engine;
        this.gateway = gateway;
        this.addresses = addresses;
        this.settings = settings;
        int[] everyone = new int[engine.protocol.peerCount()];
        for (int rank = 0; rank < everyone.length; rank++) {
            everyone[rank] = rank;
        }
        world = new Context(this, engine.protocol.rank, everyone, new int[everyone.length]);
    }

    /** An id for a new {@link Context}. Ids are not reused, so a late message cannot reach a later communicator. */
    public int newContextId() {
        int id = lastContextId.addAndGet(2);
        if (id >= Context.GROUPS_ID) {
            lastContextId.addAndGet(-2);
            throw new MpiException(
                    ErrorClass.COMM, "this rank has made 2^29 communicators and partitioned sends, which is the limit");
        }
        return id;
    }

    /** Whether this rank has given a context that id, or is about to. */
    public boolean isContextId(long id) {
        return id >= 0 && id <= lastContextId.get() && id % 2 == 0;
    }

    public Arena newArena() {
        return new CommArena(this);
    }

    /** Null unless the job's network has RDMA. */
    @Nullable
    RemoteMemory remoteMemory() {
        return engine.transports.size() > 1 ? engine.transports.get(1).remoteMemory() : null;
    }

    /** For a session that is closing, once the program's last callback has run. */
    public void settleWrites() {
        if (!unsettledWrites.isEmpty()) {
            BackgroundWork.settleWrites(this, null);
        }
    }

    public Map<String, Long> counters() {
        Map<String, Long> counters = new TreeMap<>();
        engine.runLocked(() -> engine.protocol.addCounters(counters));
        return Collections.unmodifiableMap(counters);
    }
}
