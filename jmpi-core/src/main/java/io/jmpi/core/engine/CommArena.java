package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.transport.Effort;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** A shared arena whose addresses may be given out, because its close waits for the transfers that use it. */
final class CommArena implements Arena {
    /** A match may never come, as when an exception unwinds, so close waits only this long for one. */
    private static final long PATIENCE_NANOS = 5_000_000_000L;

    private final Arena memory = Arena.ofShared();
    private final Engine engine;

    CommArena(Engine engine) {
        this.engine = engine;
        engine.addresses.trust(memory.scope());
    }

    @Override
    public MemorySegment allocate(long byteSize, long byteAlignment) {
        return memory.allocate(byteSize, byteAlignment);
    }

    @Override
    public MemorySegment.Scope scope() {
        return memory.scope();
    }

    @Override
    public void close() {
        engine.addresses.distrust(memory.scope());
        if (awaitTransfers()) {
            memory.close();
        }
    }

    /** Returns false if the job has failed while a peer may still touch the memory, which then stays allocated. */
    private boolean awaitTransfers() {
        long start = System.nanoTime();
        engine.lock.lock();
        try {
            List<Transfer> users = users();
            for (; engine.isHealthy(); users = users()) {
                boolean patient = System.nanoTime() - start < PATIENCE_NANOS;
                if (users.isEmpty() && !(patient && isInCollective())) {
                    break;
                }
                if (!patient) {
                    users.forEach(CommArena::giveUp);
                }
                if (engine.progress.step(Effort.WAITING) == 0) {
                    engine.exit();
                    LockSupport.parkNanos(100_000);
                    engine.lock.lock();
                }
            }
            return users.stream().allMatch(transfer -> transfer.lease == null);
        } finally {
            engine.exit();
        }
    }

    private boolean isInCollective() {
        return engine.progress.collectives.stream().anyMatch(execution -> execution.uses(scope()));
    }

    private static void giveUp(Transfer transfer) {
        if (transfer.failureIfWithdrawn == null && !transfer.isOver()) {
            transfer.failureIfWithdrawn =
                    new Failure(ErrorClass.BUFFER, transfer.member, "the buffer's arena was closed before a match");
            transfer.withdraw();
        }
    }

    private List<Transfer> users() {
        List<Transfer> all = new ArrayList<>(engine.matcher.postedReceives());
        all.addAll(engine.outbound.announcedSends());
        all.addAll(engine.inbound.pulling);
        for (Peer peer : engine.peers) {
            if (peer != null) {
                all.addAll(peer.unsent);
                all.addAll(peer.streams);
                all.addAll(peer.cleared);
                if (peer.filling != null) {
                    all.add(peer.filling);
                }
            }
        }
        all.removeIf(each -> !Memory.isIn(each.base, scope()));
        return all;
    }
}
