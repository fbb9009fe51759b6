package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.memory.Memory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** A shared arena whose addresses may be given out, because its close waits for the transfers that use it. */
final class CommArena implements Arena {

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
        try {
            awaitUsers();
        } catch (MpiException hopeless) {
            withdrawUsers(hopeless);
            throw hopeless;
        }
        memory.close();
    }

    private void awaitUsers() {
        for (List<Operation> users = engine.locked(this::users); !users.isEmpty(); users = engine.locked(this::users)) {
            for (Operation user : users) {
                Closing.await(engine.world(), "an arena that is in use", user);
                Failure why = user.failure;
                if (why != null && why.errorClass() == ErrorClass.PROC_ABORTED) {
                    throw new MpiException(
                            why.errorClass(), "close", user.context.rank(), why.peer(), why.detail(), null);
                }
            }
        }
    }

    /** Fails the transfers that are unmatched, and frees the memory unless a peer may still touch it. */
    private void withdrawUsers(MpiException reason) {
        try {
            for (var users = engine.locked(this::withdraw); !users.isEmpty(); users = engine.locked(this::withdraw)) {
                for (Transfer user : users) {
                    Closing.await(engine.world(), "an arena that is in use", user);
                }
            }
        } catch (MpiException e) {
            reason.addSuppressed(e);
        }
        if (engine.locked(() -> transfers().stream().allMatch(transfer -> transfer.lease == null))) {
            memory.close();
        }
    }

    private List<Transfer> withdraw() {
        List<Transfer> users = engine.isHealthy() ? transfers() : List.of();
        for (Transfer transfer : users) {
            if (transfer.failureIfWithdrawn == null && !transfer.isOver()) {
                transfer.failureIfWithdrawn =
                        new Failure(ErrorClass.BUFFER, transfer.member, "the buffer's arena was closed before a match");
                transfer.withdraw();
            }
        }
        return users;
    }

    private List<Operation> users() {
        List<Operation> all = new ArrayList<>(transfers());
        engine.progress.collectives.stream()
                .filter(execution -> execution.uses(scope()))
                .forEach(all::add);
        return all;
    }

    private List<Transfer> transfers() {
        List<Transfer> all = new ArrayList<>();
        for (Operation part : new Waits(engine).outstanding()) {
            if (part instanceof Transfer transfer && Memory.isIn(transfer.base, scope())) {
                all.add(transfer);
            }
        }
        return all;
    }
}
