package io.jmpi.core.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;

/** A shared arena whose close waits until no peer or device holds one of its addresses. */
final class LeasedArena implements Arena {
    private final Arena memory = Arena.ofShared();
    private final Map<MemorySegment.Scope, LeasedArena> registry;
    private final ReentrantLock lock = new ReentrantLock();
    private final Condition returned = lock.newCondition();
    private int leases;
    private boolean closing;

    LeasedArena(Map<MemorySegment.Scope, LeasedArena> registry) {
        this.registry = registry;
    }

    @Override
    public MemorySegment allocate(long byteSize, long byteAlignment) {
        return memory.allocate(byteSize, byteAlignment);
    }

    @Override
    public MemorySegment.Scope scope() {
        return memory.scope();
    }

    boolean tryLease() {
        lock.lock();
        try {
            if (!closing) {
                leases++;
            }
            return !closing;
        } finally {
            lock.unlock();
        }
    }

    void endLease() {
        lock.lock();
        try {
            leases--;
            returned.signalAll();
        } finally {
            lock.unlock();
        }
    }

    @Override
    public void close() {
        lock.lock();
        try {
            closing = true;
            while (leases > 0) {
                returned.awaitUninterruptibly();
            }
        } finally {
            lock.unlock();
        }
        registry.remove(memory.scope());
        memory.close();
    }
}
