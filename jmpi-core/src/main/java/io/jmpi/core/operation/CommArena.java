package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.memory.Buffers;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Transfer;
import io.jmpi.core.transport.RemoteMemory;
import io.jmpi.spi.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A shared arena whose addresses may be given out, because its close waits for the transfers that use it. A network with RDMA is
 * told of its large segments, and of their end, so that it can keep them registered.
 */
final class CommArena implements Arena {
    private final Arena memory = Arena.ofShared();
    private final LocalRank home;
    private final Engine engine;
    private final @Nullable RemoteMemory network;

    // Under the engine's lock.
    private final List<MemorySegment> adopted = new ArrayList<>(0);
    private boolean closed;

    CommArena(LocalRank home) {
        this.home = home;
        engine = home.engine;
        network = home.remoteMemory();
        home.addresses.trust(memory.scope());
    }

    @Override
    public MemorySegment allocate(long byteSize, long byteAlignment) {
        MemorySegment segment = memory.allocate(byteSize, byteAlignment);
        adopt(segment);
        return segment;
    }

    /** For a segment of its scope. It does nothing for a slice of the one that it adopted last. */
    void adopt(MemorySegment segment) {
        if (network == null || segment.byteSize() < RemoteMemory.LEAST_BLOCK_BYTES) {
            return;
        }
        RemoteMemory rdma = network;
        engine.runLocked(() -> {
            // Another thread's close may have freed it already.
            if (!closed
                    && (adopted.isEmpty()
                            || adopted.getLast().asOverlappingSlice(segment).isEmpty())) {
                adopted.add(segment);
                rdma.adopt(segment.address(), segment.byteSize());
            }
        });
    }

    @Override
    public MemorySegment.Scope scope() {
        return memory.scope();
    }

    @Override
    public void close() {
        home.addresses.distrust(memory.scope());
        try {
            awaitUsers();
        } catch (MpiException hopeless) {
            withdrawUsers(hopeless);
            throw hopeless;
        }
        freeUnlessLeased();
    }

    private void awaitUsers() {
        for (var waits = waitsFor(this::users); !waits.isEmpty(); waits = waitsFor(this::users)) {
            for (Closing wait : waits) {
                Failure why = wait.await();
                if (why != null && why.errorClass() == ErrorClass.PROC_ABORTED) {
                    throw wait.exception(why);
                }
            }
        }
    }

    /** Finding them and joining them is one section: their threads reuse operations that are over. */
    private List<Closing> waitsFor(Supplier<List<? extends Operation>> users) {
        return engine.locked(() -> users.get().stream()
                .map(user -> new Closing(home.world, "an arena that is in use", user))
                .toList());
    }

    /** Fails the transfers that are unmatched, and frees the memory unless a peer may still touch it. */
    private void withdrawUsers(MpiException reason) {
        try {
            for (var waits = waitsFor(this::withdraw); !waits.isEmpty(); waits = waitsFor(this::withdraw)) {
                waits.forEach(Closing::await);
            }
        } catch (MpiException e) {
            reason.addSuppressed(e);
        }
        freeUnlessLeased();
    }

    private void freeUnlessLeased() {
        if (engine.locked(this::giveUpMemory)) {
            memory.close();
        }
    }

    /** Returns whether it may be freed. A rank that has failed has ended its puts and gets. */
    private boolean giveUpMemory() {
        closed = true;
        for (int i = 0; network != null && i < adopted.size(); i++) {
            network.forget(adopted.get(i).address());
        }
        adopted.clear();
        return !home.addresses.keeps(scope())
                && transfers().stream().noneMatch(Transfer::isLeased)
                && (engine.protocol.isStopped() || accesses().isEmpty());
    }

    private List<Transfer> withdraw() {
        List<Transfer> users = engine.health.isSound() ? transfers() : List.of();
        for (Transfer transfer : users) {
            transfer.withdrawWith(new Failure(
                    ErrorClass.BUFFER, transfer.awaitedMember(), "the buffer's arena was closed before a match"));
        }
        return users;
    }

    private List<Operation> users() {
        List<Operation> all = new ArrayList<>(transfers());
        all.addAll(accesses());
        engine.progress.running().stream()
                .map(each -> each.whole() instanceof Sequence sequence ? sequence : each)
                .filter(each -> (each instanceof Sequence sequence ? sequence.shown() : each) instanceof Execution call
                        && call.uses(scope()))
                .forEach(all::add);
        return all;
    }

    private List<RemoteAccess> accesses() {
        return home.remoteAccesses.stream().filter(each -> each.uses(scope())).toList();
    }

    private List<Transfer> transfers() {
        return engine.progress.pendingParts().stream()
                .filter(part -> part instanceof Transfer transfer && Buffers.isIn(transfer.base(), scope()))
                .map(Transfer.class::cast)
                .toList();
    }
}
