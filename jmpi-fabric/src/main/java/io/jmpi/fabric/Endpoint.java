package io.jmpi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import io.jmpi.core.memory.NativeSupport;
import io.jmpi.fabric.bindings.C;
import io.jmpi.fabric.bindings.fi_context2;
import io.jmpi.fabric.bindings.fi_cq_err_entry;
import io.jmpi.fabric.bindings.fi_ops_cm;
import io.jmpi.fabric.bindings.fi_ops_cq;
import io.jmpi.fabric.bindings.fid_cq;
import io.jmpi.fabric.bindings.fid_ep;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A reliable, connectionless libfabric endpoint and its completion queue. It owns its domain. */
final class Endpoint implements OneSidedWire {
    /** Tests set {@code io.jmpi.fabric.device=true}, so that a provider on sockets takes the paths of verbs. */
    private static final boolean FORCED_DEVICE = Boolean.getBoolean("io.jmpi.fabric.device");

    /** The providers that honour {@code FI_DELIVERY_COMPLETE}. verbs takes the flag, and ignores it. */
    private static final List<String> DELIVERING = List.of("tcp", "sockets", "efa", "cxi", "psm3");

    private static final long CONTEXT_BYTES = fi_context2.sizeof();

    /** Later versions add to the error entry. */
    private static final long ERROR_BYTES = fi_cq_err_entry.sizeof() + 64;

    private final Domain domain;
    private final MemorySegment queue;
    private final MemorySegment endpoint;
    private final ProviderCalls calls;
    private final long[] entries = new long[ProviderCalls.MOST_ENTRIES * ProviderCalls.ENTRY_WORDS];
    private final long[] registered = new long[3];
    private final MemorySegment error;
    private final long contexts;
    private final Operation[] operations;
    private final Card card;
    private final @Nullable ProviderSockets sockets;
    private final boolean library = NativeSupport.whyNoLibrary() == null;
    private final List<Pool> pools = new ArrayList<>();
    private final Set<MemoryRegion> regions = new HashSet<>();
    private int enrolled;
    private long registrations;
    private long bytesRegistered;
    private boolean stopped;

    Endpoint(Domain domain, int operationCount, int spareOperations, boolean fellBack) {
        this.domain = domain;
        // Twice the operations, since a provider may report an injected packet's failure too.
        queue = domain.openQueue(2 * operationCount);
        Handles handles = domain.openEndpoint(queue);
        endpoint = handles.endpoint;
        calls = library ? new JniCalls(domain, handles) : new ForeignCalls(domain, handles);
        error = domain.allocate(ERROR_BYTES);
        contexts = domain.allocate((operationCount + spareOperations) * CONTEXT_BYTES)
                .address();
        operations = new Operation[operationCount + spareOperations];
        card = new Card(
                domain.provider, domain.protocol(), RdmaHost.name() + ", " + domain.offer.place(), fellBack, name());
        sockets = domain.provider.equals("sockets") ? new ProviderSockets(domain, card.name()) : null;
    }

    @Override
    public Card card() {
        return card;
    }

    @Override
    public int packetBytes() {
        return isDevice() ? Packet.DEVICE_BYTES : Packet.TCP_BYTES;
    }

    @Override
    public boolean isDevice() {
        return FORCED_DEVICE || !Offer.runsOnSockets(domain.provider);
    }

    @Override
    public boolean offersWrites() {
        return Offer.isVerbs(domain.provider) || DELIVERING.contains(Offer.coreOf(domain.provider));
    }

    @Override
    public boolean completesOnDelivery() {
        return !FORCED_DEVICE && DELIVERING.contains(Offer.coreOf(domain.provider));
    }

    /** A provider that moves data in software may look at a key only as a transfer begins. */
    @Override
    public boolean deregistersAtOnce() {
        return FORCED_DEVICE || Offer.isVerbs(domain.provider);
    }

    @Override
    public long spareLockedBytes() {
        return domain.spareLockedBytes();
    }

    @Override
    public MemorySegment allocate(long bytes) {
        return domain.allocate(bytes);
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
        if (registersLocalBuffers()) {
            int status = registerRegion(memory.address(), bytes, C.FI_SEND() | C.FI_RECV());
            domain.library.check(status, "fi_mr_reg on " + domain.provider);
            pools.add(new Pool(memory.address(), bytes, new MemoryRegion(memory.address(), bytes).descriptor));
        }
        return memory;
    }

    @Override
    public void enrol(Operation operation) {
        operation.context = contexts + enrolled * CONTEXT_BYTES;
        operations[enrolled++] = operation;
        for (Pool pool : pools) {
            if (operation.address >= pool.address && operation.address < pool.address + pool.bytes) {
                operation.descriptor = pool.descriptor;
            }
        }
    }

    @Override
    public long addressOf(byte[] name) {
        if (stopped || !domain.isWholeName(name, card.name())) {
            return NO_ADDRESS;
        }
        if (sockets != null) {
            sockets.addPeer(name);
        }
        return calls.insert(name);
    }

    @Override
    public void tend() {
        if (sockets != null && !stopped) {
            sockets.enlargeBuffersIfDue();
        }
    }

    @Override
    public String describe(long error, String call) {
        return domain.library.describe(error, call);
    }

    @Override
    public @Nullable Registration register(long address, long bytes, Rights rights) {
        long access = switch (rights) {
            case NONE -> C.FI_READ() | C.FI_WRITE();
            case READ -> C.FI_READ() | C.FI_WRITE() | C.FI_REMOTE_READ();
            case READ_AND_WRITE -> C.FI_READ() | C.FI_WRITE() | C.FI_REMOTE_READ() | C.FI_REMOTE_WRITE();
        };
        return register(address, bytes, access);
    }

    /** It asks for no more than one message needs, since its buffer may be mapped read-only. */
    @Override
    public @Nullable Registration register(long address, long bytes, boolean forPeers) {
        return register(address, bytes, forPeers ? C.FI_REMOTE_READ() : C.FI_READ());
    }

    private @Nullable Registration register(long address, long bytes, long access) {
        return stopped || registerRegion(address, bytes, access) < 0 ? null : new MemoryRegion(address, bytes);
    }

    /** Returns libfabric's status. After a success, {@link MemoryRegion} takes the result. */
    private int registerRegion(long address, long bytes, long access) {
        int status = calls.register(address, bytes, access, domain.nextKey(), registered);
        return status < 0 ? status : domain.enable(registered);
    }

    @Override
    public boolean registersLocalBuffers() {
        return FORCED_DEVICE || domain.registersLocalBuffers();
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
        return stopped || calls.tryWait() != AGAIN;
    }

    @Override
    public long send(Operation operation, int bytes, long peer) {
        return stopped ? AGAIN : calls.send(operation.address, bytes, operation.descriptor, peer, operation.context);
    }

    @Override
    public long inject(Operation operation, int bytes, long peer) {
        return stopped ? AGAIN : calls.inject(operation.address, bytes, peer);
    }

    @Override
    public long receive(Operation operation) {
        return stopped
                ? AGAIN
                : calls.receive(operation.address, operation.capacity, operation.descriptor, operation.context);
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
        long descriptor = local == null ? 0 : local.descriptor();
        return stopped ? AGAIN : calls.read(address, bytes, descriptor, peer, from, key, operation.context);
    }

    @Override
    public long write(
            Operation operation, long address, long bytes, @Nullable Registration local, long peer, long to, long key) {
        long descriptor = local == null ? 0 : local.descriptor();
        long flags = C.FI_COMPLETION() | C.FI_DELIVERY_COMPLETE();
        return stopped ? AGAIN : calls.write(address, bytes, descriptor, peer, to, key, operation.context, flags);
    }

    /** Reading the queue is what drives the provider. */
    @Override
    public int progress(int attempts) {
        int count = stopped ? 0 : calls.readQueue(entries, attempts);
        if (count < 0) {
            return count == AGAIN ? 0 : readError(count);
        }
        for (int entry = 0; entry < count * ProviderCalls.ENTRY_WORDS; entry += ProviderCalls.ENTRY_WORDS) {
            int index = indexOf(entries[entry + ProviderCalls.ENTRY_CONTEXT]);
            if (index >= 0) {
                operations[index].onComplete(entries[entry + ProviderCalls.ENTRY_LENGTH]);
            }
        }
        return count;
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        counters.put("fabric.provider." + Offer.coreOf(domain.provider), 1L);
        counters.put("fabric.device." + domain.offer.device(), 1L);
        counters.put("fabric.registrations", registrations);
        counters.put("fabric.bytes.registered", bytesRegistered);
    }

    @Override
    public void stopDuringRead() {
        stopped = true;
        closeBoundRegions();
        domain.stopDuringRead();
    }

    @Override
    public void close() {
        closeBoundRegions();
        domain.closeEndpoint();
        closeRegions();
        domain.close();
    }

    /** cxi refuses to close an endpoint that has any. */
    private void closeBoundRegions() {
        if (domain.bindsRegions()) {
            closeRegions();
        }
    }

    private void closeRegions() {
        for (MemoryRegion region : regions) {
            calls.deregister(region.handle);
        }
        regions.clear();
        bytesRegistered = 0;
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
        long offset = context - contexts;
        return offset >= 0 && offset < enrolled * CONTEXT_BYTES ? (int) (offset / CONTEXT_BYTES) : -1;
    }

    private record Pool(long address, long bytes, long descriptor) {}

    private final class MemoryRegion implements Registration {
        private final long handle = registered[0];
        private final long descriptor = registered[1];
        private final long key = registered[2];
        private final long remoteAddress;
        private final long bytes;

        /** The one that was registered last. */
        MemoryRegion(long address, long bytes) {
            this.bytes = bytes;
            registrations++;
            bytesRegistered += bytes;
            remoteAddress = domain.usesVirtualAddresses() ? address : 0;
            regions.add(this);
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
                bytesRegistered -= bytes;
                calls.deregister(handle);
            }
        }

        @Override
        public boolean closesAtOnce() {
            return deregistersAtOnce();
        }

        @Override
        public long descriptor() {
            return descriptor;
        }
    }
}
