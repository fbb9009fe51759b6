package io.jmpi.fabric;

import static java.lang.foreign.MemorySegment.NULL;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.fabric.bindings.C;
import io.jmpi.fabric.bindings.fi_av_attr;
import io.jmpi.fabric.bindings.fi_cq_attr;
import io.jmpi.fabric.bindings.fi_cq_msg_entry;
import io.jmpi.fabric.bindings.fi_domain_attr;
import io.jmpi.fabric.bindings.fi_ep_attr;
import io.jmpi.fabric.bindings.fi_info;
import io.jmpi.fabric.bindings.fi_ops_cq;
import io.jmpi.fabric.bindings.fi_ops_domain;
import io.jmpi.fabric.bindings.fi_ops_fabric;
import io.jmpi.fabric.bindings.fi_tx_attr;
import io.jmpi.fabric.bindings.fid_cq;
import io.jmpi.fabric.bindings.fid_domain;
import io.jmpi.fabric.bindings.fid_fabric;
import io.jmpi.fabric.bindings.fid_mr;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** One interface of one provider. It makes and owns the libfabric objects and the native memory that they use. */
final class Domain {
    /** What an {@code fi_info} does not say. {@code queuePerPeer} holds for verbs without a shared receive queue. */
    record Terms(long spareLockedBytes, boolean queuePerPeer, boolean packetsOnly) {}

    private static final int PAGE_BYTES = 4096;
    private static final int DISCARDED_AT_ONCE = 32;
    private static final long LINGER_NANOS = TimeUnit.MILLISECONDS.toNanos(50);
    private static final long NAP_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    final Libfabric library;
    final Offer offer;
    final String provider;
    final Terms terms;

    private final MemorySegment info;
    private final long jobKey;
    private final int registrationMode;
    private final long keyMask;
    private final List<MemorySegment> objects = new ArrayList<>();
    private final List<MemorySegment> allocations = new ArrayList<>();
    private final MemorySegment result = allocate(Long.BYTES);
    private MemorySegment fabric = NULL;
    private MemorySegment domain = NULL;
    private MemorySegment addresses = NULL;
    private MemorySegment queue = NULL;
    private MemorySegment endpoint = NULL;
    private long lastKey;
    private boolean enabled;
    private boolean abandoned;

    /** Takes over the {@code fi_info}. Memory keys follow from the job's, so that strangers cannot count up to them. */
    Domain(Libfabric library, MemorySegment info, long jobKey, Terms terms) {
        this.library = library;
        this.info = info;
        this.jobKey = jobKey;
        this.terms = terms;
        offer = Offer.of(info);
        provider = offer.provider();
        registrationMode = fi_domain_attr.mr_mode(fi_info.domain_attr(info));
        long keyBytes = fi_domain_attr.mr_key_size(fi_info.domain_attr(info));
        keyMask = keyBytes > 0 && keyBytes < Long.BYTES ? (1L << (8 * keyBytes)) - 1 : Long.MAX_VALUE;
        lastKey = jobKey;
    }

    void open(int ranks) {
        nameJob();
        fabric = opened(library.fabric(fi_info.fabric_attr(info), result), "fi_fabric");
        MemorySegment openDomain = fi_ops_fabric.domain(fid_fabric.ops(fabric));
        domain = opened(fi_ops_fabric.domain.invoke(openDomain, fabric, info, result, NULL), "fi_domain");

        MemorySegment attributes = allocate(fi_av_attr.sizeof());
        fi_av_attr.type(attributes, C.FI_AV_TABLE());
        fi_av_attr.count(attributes, ranks);
        MemorySegment openTable = fi_ops_domain.av_open(fid_domain.ops(domain));
        addresses = opened(fi_ops_domain.av_open.invoke(openTable, domain, attributes, result, NULL), "fi_av_open");
    }

    /** psm3 and opx deliver only between endpoints of one UUID. Other processes may see it, so it hides the job's key. */
    private void nameJob() {
        Interconnect interconnect = Interconnect.of(provider);
        if (interconnect != Interconnect.OPX && interconnect != Interconnect.PSM3) {
            return;
        }
        UUID job = UUID.nameUUIDFromBytes(Long.toString(jobKey).getBytes(StandardCharsets.US_ASCII));
        byte[] bytes = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(job.getMostSignificantBits())
                .putLong(job.getLeastSignificantBits())
                .array();
        if (interconnect == Interconnect.OPX) {
            ProviderVariables.set("FI_OPX_UUID", HexFormat.of().formatHex(bytes));
        } else {
            // Its variable is read once in a process, which may serve several jobs. fi_freeinfo frees the key.
            MemorySegment key = calloc(bytes.length).copyFrom(MemorySegment.ofArray(bytes));
            fi_ep_attr.auth_key(fi_info.ep_attr(info), key);
            fi_ep_attr.auth_key_size(fi_info.ep_attr(info), bytes.length);
        }
    }

    /** Opens a completion queue, with a descriptor to wait on if the provider has one that works. */
    MemorySegment openQueue(int entries) {
        MemorySegment attributes = allocate(fi_cq_attr.sizeof());
        fi_cq_attr.size(attributes, entries);
        fi_cq_attr.format(attributes, C.FI_CQ_FORMAT_MSG());
        fi_cq_attr.wait_obj(attributes, offer.signalsTraffic() ? C.FI_WAIT_FD() : C.FI_WAIT_NONE());
        MemorySegment open = fi_ops_domain.cq_open(fid_domain.ops(domain));
        int status = fi_ops_domain.cq_open.invoke(open, domain, attributes, result, NULL);
        if (status < 0 && offer.signalsTraffic()) {
            fi_cq_attr.wait_obj(attributes, C.FI_WAIT_NONE());
            status = fi_ops_domain.cq_open.invoke(open, domain, attributes, result, NULL);
        }
        return opened(status, "fi_cq_open");
    }

    Handles openEndpoint(MemorySegment queue) {
        this.queue = queue;
        MemorySegment open = fi_ops_domain.endpoint(fid_domain.ops(domain));
        library.check(fi_ops_domain.endpoint.invoke(open, domain, info, result, NULL), "fi_endpoint on " + provider);
        endpoint = result.get(C.C_POINTER, 0);
        library.check(Libfabric.bind(endpoint, addresses, 0), "fi_ep_bind on " + provider);
        library.check(Libfabric.bind(endpoint, queue, C.FI_TRANSMIT() | C.FI_RECV()), "fi_ep_bind on " + provider);
        library.check(Libfabric.control(endpoint, C.FI_ENABLE(), NULL), "fi_enable on " + provider);
        enabled = true;
        return new Handles(fabric, domain, addresses, queue, endpoint);
    }

    /** Ranks can talk only if these are equal. */
    int protocol() {
        return fi_ep_attr.protocol(fi_info.ep_attr(info));
    }

    /** Whether libfabric may be given a peer's name. It reads up to a NUL if names are text, and else a fixed length. */
    boolean isWholeName(byte[] name, byte[] own) {
        return fi_info.addr_format(info) == C.FI_ADDR_STR()
                ? name.length > 0 && name[name.length - 1] == 0
                : name.length == own.length;
    }

    long injectBytes() {
        return fi_tx_attr.inject_size(fi_info.tx_attr(info));
    }

    long largestTransferBytes() {
        long bytes = fi_ep_attr.max_msg_size(fi_info.ep_attr(info));
        return bytes < 0 ? Long.MAX_VALUE : bytes;
    }

    /** Whether a peer names registered memory by its address, not by the offset into it. */
    boolean usesVirtualAddresses() {
        return (registrationMode & C.FI_MR_VIRT_ADDR()) != 0;
    }

    /** Whether the buffers of local operations must be registered too. */
    boolean registersLocalBuffers() {
        return (registrationMode & C.FI_MR_LOCAL()) != 0;
    }

    /** How much of the program's memory may stay registered without starving a later connection. */
    long spareLockedBytes() {
        return terms.spareLockedBytes;
    }

    /** Whether a region belongs to the endpoint, which then refuses to close before it. */
    boolean bindsRegions() {
        return (registrationMode & C.FI_MR_ENDPOINT()) != 0;
    }

    /**
     * Makes a new region usable, or closes it and returns a negative error number.
     *
     * @param registered its handle, descriptor and key. A bound region has the last two only once it is enabled
     */
    int enable(long[] registered) {
        if (!bindsRegions()) {
            return 0;
        }
        MemorySegment region = MemorySegment.ofAddress(registered[0]).reinterpret(fid_mr.sizeof());
        int status = Libfabric.bind(region, endpoint, 0);
        if (status >= 0) {
            status = Libfabric.control(region, C.FI_ENABLE(), NULL);
        }
        if (status < 0) {
            Libfabric.close(region);
        } else {
            registered[1] = fid_mr.mem_desc(region).address();
            registered[2] = fid_mr.key(region);
        }
        return status;
    }

    /** The key to ask for in the next registration. */
    long nextKey() {
        // A generator of full period in its low bits too, so keys do not repeat however short they are cut.
        lastKey = lastKey * 6364136223846793005L + 1;
        return lastKey & keyMask;
    }

    /**
     * Zeroed memory that lasts until {@link #close}. Unlike an arena's, it is touched only as it is used, and a
     * downcall need not count references to it.
     */
    MemorySegment allocate(long bytes) {
        long alignment = bytes < PAGE_BYTES ? Long.BYTES : PAGE_BYTES;
        MemorySegment block = calloc(bytes + alignment);
        allocations.add(block);
        return block.asSlice(-block.address() & (alignment - 1), bytes);
    }

    private static MemorySegment calloc(long bytes) {
        MemorySegment block = C.calloc(1, bytes);
        if (block.address() == 0) {
            throw new MpiException(ErrorClass.NO_MEM, "no native memory for " + bytes + " bytes of fabric buffers");
        }
        return block.asSlice(0, bytes);
    }

    private MemorySegment opened(int status, String call) {
        library.check(status, call + " on " + provider);
        MemorySegment object = result.get(C.C_POINTER, 0);
        objects.add(object);
        return object;
    }

    /**
     * Keeps reads in flight from writing any more. The caller must not use the endpoint again. The tcp of 1.17 frees a
     * half-received read twice as it closes, and crashes. It moves data only when called, so it is left as it is.
     */
    void stopDuringRead() {
        abandoned = Offer.coreOf(provider).equals("tcp") && library.version().equals("1.17");
        closeEndpoint();
    }

    /** Ends all operations in flight: the provider touches no buffer after this. */
    void closeEndpoint() {
        if (endpoint.address() != 0 && !abandoned) {
            if (terms.queuePerPeer && enabled) {
                linger();
            }
            Libfabric.close(endpoint);
            endpoint = NULL;
        }
    }

    /**
     * rxm crashes if it finds a packet while it closes a connection that has a receive queue of its own. A peer's rxm may
     * answer even a goodbye, with credit. So this takes what comes for a while, and ends with an empty queue.
     */
    private void linger() {
        MemorySegment entries = allocate(DISCARDED_AT_ONCE * fi_cq_msg_entry.sizeof());
        MemorySegment read = fi_ops_cq.read(fid_cq.ops(queue));
        MemorySegment readError = fi_ops_cq.readerr(fid_cq.ops(queue));
        long start = System.nanoTime();
        do {
            LockSupport.parkNanos(NAP_NANOS);
            // No operation is posted again, so this ends.
            long count;
            do {
                count = fi_ops_cq.read.invoke(read, queue, entries, DISCARDED_AT_ONCE);
                if (count == -C.FI_EAVAIL()) {
                    count = fi_ops_cq.readerr.invoke(readError, queue, entries.fill((byte) 0), 0);
                }
            } while (count > 0);
        } while (System.nanoTime() - start < LINGER_NANOS);
    }

    void close() {
        if (abandoned) {
            return;
        }
        closeEndpoint();
        for (MemorySegment object : objects.reversed()) {
            Libfabric.close(object);
        }
        library.freeinfo(info);
        for (MemorySegment block : allocations) {
            C.free(block);
        }
    }
}
