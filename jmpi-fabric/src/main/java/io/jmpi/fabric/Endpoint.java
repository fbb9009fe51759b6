package io.jmpi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jmpi.core.memory.NativeSupport;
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
import io.jmpi.fabric.bindings.fid_mr;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A reliable, connectionless libfabric endpoint and its completion queue. It owns its domain. */
final class Endpoint implements Wire {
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
    private final Card card;
    private final boolean library = NativeSupport.whyNoLibrary() == null;
    private final List<Pool> pools = new ArrayList<>();
    private final Set<MemoryRegion> regions = new HashSet<>();
    private int enrolled;
    private boolean stopped;

    private final MemorySegment send;
    private final MemorySegment inject;
    private final MemorySegment receive;
    private final MemorySegment read;
    private final MemorySegment readQueue;
    private final MemorySegment tryWait;

    Endpoint(Domain domain, int operationCount, boolean fellBack) {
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
        card = new Card(
                domain.provider, domain.protocol(), RdmaHost.name() + ", " + domain.offer.place(), fellBack, name());

        send = fi_ops_tagged.send(fid_ep.tagged(endpoint));
        inject = fi_ops_tagged.inject(fid_ep.tagged(endpoint));
        receive = fi_ops_tagged.recv(fid_ep.tagged(endpoint));
        read = fi_ops_rma.read(fid_ep.rma(endpoint));
        readQueue = fi_ops_cq.read(fid_cq.ops(queue));
        tryWait = fi_ops_fabric.trywait(fid_fabric.ops(domain.fabric()));
    }

    @Override
    public Card card() {
        return card;
    }

    @Override
    public int packetBytes() {
        return Offer.runsOnSockets(domain.provider) ? Packet.TCP_BYTES : Packet.DEVICE_BYTES;
    }

    @Override
    public long injectBytes() {
        return domain.injectBytes();
    }

    @Override
    public boolean usesLibrary() {
        return library;
    }

    @Override
    public MemorySegment allocatePackets(long bytes) {
        MemorySegment memory = domain.allocate(bytes);
        pools.add(new Pool(memory.address(), bytes, domain.registerPool(memory).address()));
        return memory;
    }

    @Override
    public void enrol(Operation operation) {
        operation.context = contexts.address() + enrolled * CONTEXT_BYTES;
        operations[enrolled++] = operation;
        for (Pool pool : pools) {
            if (operation.address >= pool.address && operation.address < pool.address + pool.bytes) {
                operation.descriptor = pool.descriptor;
            }
        }
    }

    @Override
    public long addressOf(byte[] name) {
        // libfabric reads as many bytes as its own names have.
        return name.length == card.name().length ? domain.insert(name) : NO_ADDRESS;
    }

    @Override
    public String describe(long error, String call) {
        return domain.library.describe(error, call);
    }

    @Override
    public @Nullable Registration register(long address, long bytes, boolean forPeers) {
        MemorySegment handle = domain.register(address, bytes, forPeers ? C.FI_REMOTE_READ() : C.FI_READ());
        if (handle.address() == 0) {
            return null;
        }
        MemoryRegion region = new MemoryRegion(handle, domain.usesVirtualAddresses() ? address : 0);
        regions.add(region);
        return region;
    }

    @Override
    public boolean registersLocalBuffers() {
        return domain.registersLocalBuffers();
    }

    @Override
    public long largestReadBytes() {
        return domain.largestTransferBytes();
    }

    private byte[] name() {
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

    @Override
    public long send(Operation operation, int bytes, long peer) {
        return stopped
                ? AGAIN
                : fi_ops_tagged.send.invoke(
                        send,
                        endpoint,
                        operation.buffer,
                        bytes,
                        MemorySegment.ofAddress(operation.descriptor),
                        peer,
                        0,
                        MemorySegment.ofAddress(operation.context));
    }

    @Override
    public long inject(Operation operation, int bytes, long peer) {
        return stopped ? AGAIN : fi_ops_tagged.inject.invoke(inject, endpoint, operation.buffer, bytes, peer, 0);
    }

    /** Takes any tag from anyone, so that a stranger's packet cannot stay in the provider's queues. */
    @Override
    public long receive(Operation operation) {
        return stopped
                ? AGAIN
                : fi_ops_tagged.recv.invoke(
                        receive,
                        endpoint,
                        operation.buffer,
                        operation.capacity,
                        MemorySegment.ofAddress(operation.descriptor),
                        C.FI_ADDR_UNSPEC(),
                        0,
                        -1,
                        MemorySegment.ofAddress(operation.context));
    }

    @Override
    public long read(
            Operation operation,
            long address,
            long bytes,
            @Nullable Registration local,
            long peer,
            long from,
            long key) {
        MemorySegment descriptor = local == null ? MemorySegment.NULL : fid_mr.mem_desc(((MemoryRegion) local).handle);
        return stopped
                ? AGAIN
                : fi_ops_rma.read.invoke(
                        read,
                        endpoint,
                        MemorySegment.ofAddress(address),
                        bytes,
                        descriptor,
                        peer,
                        from,
                        key,
                        MemorySegment.ofAddress(operation.context));
    }

    /** Reading the queue is what drives the provider. */
    @Override
    public int progress(int attempts) {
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

    @Override
    public void stopDuringRead() {
        stopped = true;
        domain.stopDuringRead();
    }

    @Override
    public void close() {
        domain.closeEndpoint();
        for (MemoryRegion region : regions) {
            Libfabric.close(region.handle);
        }
        regions.clear();
        domain.close();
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

    private record Pool(long address, long bytes, long descriptor) {}

    private final class MemoryRegion implements Registration {
        private final MemorySegment handle;
        private final long remoteAddress;
        private final long key;

        MemoryRegion(MemorySegment handle, long remoteAddress) {
            this.handle = handle;
            this.remoteAddress = remoteAddress;
            key = fid_mr.key(handle);
        }

        @Override
        public long remoteAddress() {
            return remoteAddress;
        }

        @Override
        public long key() {
            return key;
        }

        @Override
        public void close() {
            if (regions.remove(this)) {
                Libfabric.close(handle);
            }
        }
    }
}
