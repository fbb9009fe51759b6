package io.jmpi.fabric;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.MemorySegment.ofAddress;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jmpi.fabric.bindings.C;
import io.jmpi.fabric.bindings.fi_msg_rma;
import io.jmpi.fabric.bindings.fi_ops_av;
import io.jmpi.fabric.bindings.fi_ops_cq;
import io.jmpi.fabric.bindings.fi_ops_fabric;
import io.jmpi.fabric.bindings.fi_ops_mr;
import io.jmpi.fabric.bindings.fi_ops_rma;
import io.jmpi.fabric.bindings.fi_ops_tagged;
import io.jmpi.fabric.bindings.fi_rma_iov;
import io.jmpi.fabric.bindings.fid_mr;
import io.jmpi.fabric.bindings.iovec;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.LongBuffer;

/** Calls libfabric through the Foreign Function API. */
final class ForeignCalls implements ProviderCalls {
    private final Handles of;
    private final MemorySegment entries;
    private final LongBuffer entryWords;
    private final MemorySegment queueList;
    private final MemorySegment result;

    ForeignCalls(Domain domain, Handles of) {
        this.of = of;
        entries = domain.allocate((long) MOST_ENTRIES * ENTRY_WORDS * Long.BYTES);
        entryWords = entries.asByteBuffer().order(ByteOrder.nativeOrder()).asLongBuffer();
        queueList = domain.allocate(Long.BYTES);
        queueList.set(JAVA_LONG, 0, of.queue.address());
        result = domain.allocate(Long.BYTES);
    }

    @Override
    public long send(long buffer, int bytes, long descriptor, long peer, long context) {
        return fi_ops_tagged.send.invoke(
                of.send, of.endpoint, ofAddress(buffer), bytes, ofAddress(descriptor), peer, 0, ofAddress(context));
    }

    @Override
    public long inject(long buffer, int bytes, long peer) {
        return fi_ops_tagged.inject.invoke(of.inject, of.endpoint, ofAddress(buffer), bytes, peer, 0);
    }

    @Override
    public long receive(long buffer, int bytes, long descriptor, long context) {
        return fi_ops_tagged.recv.invoke(
                of.receive,
                of.endpoint,
                ofAddress(buffer),
                bytes,
                ofAddress(descriptor),
                C.FI_ADDR_UNSPEC(),
                0,
                -1,
                ofAddress(context));
    }

    @Override
    public long read(long buffer, long bytes, long descriptor, long peer, long from, long key, long context) {
        return fi_ops_rma.read.invoke(
                of.read,
                of.endpoint,
                ofAddress(buffer),
                bytes,
                ofAddress(descriptor),
                peer,
                from,
                key,
                ofAddress(context));
    }

    @Override
    public long write(
            long buffer, long bytes, long descriptor, long peer, long to, long key, long context, long flags) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment local = iovec.allocate(arena);
            iovec.iov_base(local, ofAddress(buffer));
            iovec.iov_len(local, bytes);
            MemorySegment remote = fi_rma_iov.allocate(arena);
            fi_rma_iov.addr(remote, to);
            fi_rma_iov.len(remote, bytes);
            fi_rma_iov.key(remote, key);
            MemorySegment message = fi_msg_rma.allocate(arena);
            fi_msg_rma.msg_iov(message, local);
            fi_msg_rma.desc(message, arena.allocateFrom(JAVA_LONG, descriptor));
            fi_msg_rma.iov_count(message, 1);
            fi_msg_rma.addr(message, peer);
            fi_msg_rma.rma_iov(message, remote);
            fi_msg_rma.rma_iov_count(message, 1);
            fi_msg_rma.context(message, ofAddress(context));
            return fi_ops_rma.writemsg.invoke(of.writeMessage, of.endpoint, message, flags);
        }
    }

    @Override
    public int readQueue(long[] into, int attempts) {
        int count;
        do {
            count = (int) fi_ops_cq.read.invoke(of.readQueue, of.queue, entries, MOST_ENTRIES);
        } while (count == Wire.AGAIN && --attempts > 0);
        for (int i = 0; i < count * ENTRY_WORDS; i++) {
            into[i] = entryWords.get(i);
        }
        return count;
    }

    @Override
    public int tryWait() {
        return fi_ops_fabric.trywait.invoke(of.tryWait, of.fabric, queueList, 1);
    }

    @Override
    public long insert(byte[] name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment copy = arena.allocateFrom(JAVA_BYTE, name);
            int inserted = fi_ops_av.insert.invoke(of.insert, of.addresses, copy, 1, result, 0, NULL);
            return inserted == 1 ? result.get(JAVA_LONG, 0) : Wire.NO_ADDRESS;
        }
    }

    @Override
    public int register(long address, long bytes, long access, long key, long[] into) {
        int status = fi_ops_mr.reg.invoke(
                of.register, of.domain, ofAddress(address), bytes, access, 0, key, 0, result, NULL);
        if (status >= 0) {
            MemorySegment region = result.get(C.C_POINTER, 0);
            into[0] = region.address();
            into[1] = fid_mr.mem_desc(region).address();
            into[2] = fid_mr.key(region);
        }
        return status;
    }

    @Override
    public void deregister(long handle) {
        Libfabric.close(ofAddress(handle).reinterpret(fid_mr.sizeof()));
    }
}
