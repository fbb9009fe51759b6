package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.memory.Buffers;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Transfer;
import io.jmpi.spi.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** A shared arena whose addresses may be given out, because its close waits for the transfers that use it. */
final class CommArena implements Arena {
    private final Arena memory = Arena.ofShared();
    private final LocalRank home;
    private final Engine engine;

    CommArena(LocalRank home) {
        this.home = home;
        engine = home.engine;
        home.addresses.trust(memory.scope());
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
        if (engine.locked(
                () -> !home.addresses.keeps(scope()) && transfers().stream().noneMatch(Transfer::isLeased))) {
            memory.close();
        }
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
        engine.progress.running().stream()
                .map(each -> each.whole() instanceof Sequence sequence ? sequence : each)
                .filter(each -> (each instanceof Sequence sequence ? sequence.shown() : each) instanceof Execution call
                        && call.uses(scope()))
                .forEach(all::add);
        return all;
    }

    private List<Transfer> transfers() {
        return engine.progress.pendingParts().stream()
                .filter(part -> part instanceof Transfer transfer && Buffers.isIn(transfer.base(), scope()))
                .map(Transfer.class::cast)
                .toList();
    }
}
