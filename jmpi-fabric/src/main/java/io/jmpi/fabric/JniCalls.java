package io.jmpi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jmpi.jni.Fabric;
import java.lang.foreign.MemorySegment;

/** Calls libfabric through the JNI library. */
final class JniCalls implements ProviderCalls {
    private final long table;

    JniCalls(Domain domain, Handles of) {
        MemorySegment[] pointers = {
            of.fabric,
            of.domain,
            of.addresses,
            of.queue,
            of.endpoint,
            of.send,
            of.inject,
            of.receive,
            of.read,
            of.writeMessage,
            of.readQueue,
            of.tryWait,
            of.insert,
            of.register
        };
        MemorySegment memory = domain.allocate((long) pointers.length * Long.BYTES);
        for (int i = 0; i < pointers.length; i++) {
            memory.set(JAVA_LONG, (long) i * Long.BYTES, pointers[i].address());
        }
        table = memory.address();
    }

    @Override
    public long send(long buffer, int bytes, long descriptor, long peer, long context) {
        return Fabric.send(table, buffer, bytes, descriptor, peer, context);
    }

    @Override
    public long inject(long buffer, int bytes, long peer) {
        return Fabric.inject(table, buffer, bytes, peer);
    }

    @Override
    public long receive(long buffer, int bytes, long descriptor, long context) {
        return Fabric.receive(table, buffer, bytes, descriptor, context);
    }

    @Override
    public long read(long buffer, long bytes, long descriptor, long peer, long from, long key, long context) {
        return Fabric.read(table, buffer, bytes, descriptor, peer, from, key, context);
    }

    @Override
    public long write(
            long buffer, long bytes, long descriptor, long peer, long to, long key, long context, long flags) {
        return Fabric.write(table, buffer, bytes, descriptor, peer, to, key, context, flags);
    }

    @Override
    public int readQueue(long[] into, int attempts) {
        return Fabric.readQueue(table, into, attempts);
    }

    @Override
    public int tryWait() {
        return Fabric.tryWait(table);
    }

    @Override
    public long insert(byte[] name) {
        return Fabric.insert(table, name);
    }

    @Override
    public int register(long address, long bytes, long access, long key, long[] into) {
        return Fabric.register(table, address, bytes, access, key, into);
    }

    @Override
    public void deregister(long handle) {
        Fabric.deregister(handle);
    }
}
