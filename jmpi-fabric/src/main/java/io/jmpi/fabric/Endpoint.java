package io.jmpi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jmpi.fabric.bindings.C;
import io.jmpi.fabric.bindings.fi_context2;
import io.jmpi.fabric.bindings.fi_cq_err_entry;
import io.jmpi.fabric.bindings.fi_cq_msg_entry;
import io.jmpi.fabric.bindings.fi_ops_cm;
import io.jmpi.fabric.bindings.fi_ops_cq;
import io.jmpi.fabric.bindings.fi_ops_fabric;
import io.jmpi.fabric.bindings.fi_ops_rma;
import io.jmpi.fabric.bindings.fi_ops_tagged;
import io.jmpi.fabric.bindings.fid_cq;
import io.jmpi.fabric.bindings.fid_ep;
import io.jmpi.fabric.bindings.fid_fabric;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * The endpoint and its completion queue. The calls that post return libfabric's result: zero, {@link #AGAIN} or another
 * negative error number. Function pointers and buffers are looked up once, so that no call allocates.
 */
final class Endpoint {
    static final long AGAIN = -C.FI_EAGAIN();

    private static final int BATCH = 32;
    private static final int ENTRY_BYTES = (int) fi_cq_msg_entry.sizeof();
    private static final int ENTRY_CONTEXT = (int) fi_cq_msg_entry.op_context$offset();
    private static final int ENTRY_LENGTH = (int) fi_cq_msg_entry.len$offset();
    private static final long CONTEXT_BYTES = fi_context2.sizeof();

    /** Later versions add to the error entry. */
    private static final long ERROR_BYTES = fi_cq_err_entry.sizeof() + 64;

    private final Domain domain;
    private final MemorySegment queue;
    private final MemorySegment endpoint;
    private final MemorySegment entries;
    private final ByteBuffer entryView;
    private final MemorySegment error;
    private final MemorySegment queueList;
    private final MemorySegment contexts;
    private final Operation[] operations;
    private int enrolled;
    private boolean stopped;

    private final MemorySegment send;
    private final MemorySegment inject;
    private final MemorySegment receive;
    private final MemorySegment read;
    private final MemorySegment readQueue;
    private final MemorySegment tryWait;

    Endpoint(Domain domain, int operationCount) {
        this.domain = domain;
        // Twice the operations, since a provider may report an injected packet's failure too.
        queue = domain.openQueue(2 * operationCount);
        endpoint = domain.openEndpoint(queue);
        entries = domain.allocate((long) BATCH * ENTRY_BYTES);
        entryView = Packet.view(entries);
        error = domain.allocate(ERROR_BYTES);
        queueList = domain.allocate(Long.BYTES);
        queueList.set(JAVA_LONG, 0, queue.address());
        contexts = domain.allocate(operationCount * CONTEXT_BYTES);
        operations = new Operation[operationCount];

        send = fi_ops_tagged.send(fid_ep.tagged(endpoint));
        inject = fi_ops_tagged.inject(fid_ep.tagged(endpoint));
        receive = fi_ops_tagged.recv(fid_ep.tagged(endpoint));
        read = fi_ops_rma.read(fid_ep.rma(endpoint));
        readQueue = fi_ops_cq.read(fid_cq.ops(queue));
        tryWait = fi_ops_fabric.trywait(fid_fabric.ops(domain.fabric()));
    }

    /** Gives the operation its context. */
    void enrol(Operation operation) {
        operation.context = contexts.asSlice(enrolled * CONTEXT_BYTES, CONTEXT_BYTES);
        operations[enrolled++] = operation;
    }

    /** What a peer needs to reach this endpoint. */
    byte[] name() {
        MemorySegment name = domain.allocate(4L * C.FI_NAME_MAX());
        MemorySegment length = domain.allocate(Long.BYTES);
        length.set(JAVA_LONG, 0, name.byteSize());
        MemorySegment getName = fi_ops_cm.getname(fid_ep.cm(endpoint));
        domain.library.check(fi_ops_cm.getname.invoke(getName, endpoint, name, length), "fi_getname");
        return name.asSlice(0, length.get(JAVA_LONG, 0)).toArray(JAVA_BYTE);
    }

    /** The file descriptor that {@link #mayWait} prepares, or -1 if the provider has none. */
    int waitDescriptor() {
        MemorySegment result = domain.allocate(Long.BYTES);
        return Libfabric.control(queue, C.FI_GETWAIT(), result) < 0 ? -1 : result.get(JAVA_INT, 0);
    }

    /** Whether the provider has nothing to do before its descriptor becomes readable. */
    boolean mayWait() {
        return stopped || fi_ops_fabric.trywait.invoke(tryWait, domain.fabric(), queueList, 1) != AGAIN;
    }

    long send(MemorySegment buffer, long bytes, MemorySegment descriptor, long peer, Operation operation) {
        return stopped
                ? AGAIN
                : fi_ops_tagged.send.invoke(send, endpoint, buffer, bytes, descriptor, peer, 0, operation.context);
    }

    /** Sends with no completion. The buffer is free on return. */
    long inject(MemorySegment buffer, long bytes, long peer) {
        return stopped ? AGAIN : fi_ops_tagged.inject.invoke(inject, endpoint, buffer, bytes, peer, 0);
    }

    /** Takes any tag from anyone, so that a stranger's packet cannot stay in the provider's queues. */
    long receive(MemorySegment buffer, MemorySegment descriptor, Operation operation) {
        return stopped
                ? AGAIN
                : fi_ops_tagged.recv.invoke(
                        receive,
                        endpoint,
                        buffer,
                        buffer.byteSize(),
                        descriptor,
                        C.FI_ADDR_UNSPEC(),
                        0,
                        -1,
                        operation.context);
    }

    long read(long address, long bytes, MemorySegment descriptor, long peer, long from, long key, Operation operation) {
        MemorySegment buffer = MemorySegment.ofAddress(address);
        return stopped
                ? AGAIN
                : fi_ops_rma.read.invoke(read, endpoint, buffer, bytes, descriptor, peer, from, key, operation.context);
    }

    /** Reads the queue once, which drives the provider, and tells the operations that ended. Returns how many. */
    int progress() {
        long count = stopped ? AGAIN : fi_ops_cq.read.invoke(readQueue, queue, entries, BATCH);
        if (count < 0) {
            return count == AGAIN ? 0 : readError(count);
        }
        for (int entry = 0; entry < (int) count * ENTRY_BYTES; entry += ENTRY_BYTES) {
            int index = indexOf(entryView.getLong(entry + ENTRY_CONTEXT));
            if (index >= 0) {
                operations[index].onComplete(entryView.getLong(entry + ENTRY_LENGTH));
            }
        }
        return (int) count;
    }

    /** Stops all operations in flight, with no completion. The step that is under way may go on, and finds no room. */
    void stopDuringRead() {
        stopped = true;
        domain.stopDuringRead();
    }

    private int readError(long status) {
        if (status != -C.FI_EAVAIL()) {
            domain.library.check(status, "fi_cq_read");
        }
        error.fill((byte) 0);
        if (fi_ops_cq.readerr.invoke(fi_ops_cq.readerr(fid_cq.ops(queue)), queue, error, 0) <= 0) {
            return 0;
        }
        int index = indexOf(fi_cq_err_entry.op_context(error).address());
        if (index >= 0) {
            operations[index].onError(fi_cq_err_entry.err(error));
        }
        return 1;
    }

    /** Negative for an entry that belongs to no operation, such as an injected packet's. */
    private int indexOf(long context) {
        long offset = context - contexts.address();
        return offset >= 0 && offset < contexts.byteSize() ? (int) (offset / CONTEXT_BYTES) : -1;
    }
}
