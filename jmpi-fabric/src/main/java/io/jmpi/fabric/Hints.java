package io.jmpi.fabric;

import static java.lang.foreign.MemorySegment.NULL;

import io.jmpi.fabric.bindings.C;
import io.jmpi.fabric.bindings.fi_domain_attr;
import io.jmpi.fabric.bindings.fi_ep_attr;
import io.jmpi.fabric.bindings.fi_fabric_attr;
import io.jmpi.fabric.bindings.fi_info;
import io.jmpi.fabric.bindings.fi_rx_attr;
import io.jmpi.fabric.bindings.fi_tx_attr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** What jmpi needs of a provider, and the modes that it can honour. */
final class Hints {
    private Hints() {}

    /** The provider's list of {@code fi_info}, which the caller frees, or {@code NULL}. */
    static MemorySegment query(Libfabric library, String provider, boolean loopback) {
        MemorySegment hints = library.dupinfo(NULL);
        try (Arena arena = Arena.ofConfined()) {
            describeNeeds(hints, provider, arena);
            // Asked for 1.17, efa guesses from the device's model whether it has RDMA, and aborts if it is wrong.
            int minorVersion = Interconnect.of(provider) == Interconnect.EFA ? 18 : 17;
            return library.getinfo(minorVersion, loopback ? arena.allocateFrom("127.0.0.1") : NULL, hints, arena);
        } finally {
            library.freeinfo(hints);
        }
    }

    private static void describeNeeds(MemorySegment hints, String provider, Arena arena) {
        // Tags match nothing here, but rxm over tcp sends tagged messages without a header of its own.
        long rma = C.FI_RMA() | C.FI_READ() | C.FI_REMOTE_READ() | C.FI_WRITE() | C.FI_REMOTE_WRITE();
        fi_info.caps(hints, C.FI_TAGGED() | C.FI_SEND() | C.FI_RECV() | rma);
        fi_info.mode(hints, C.FI_CONTEXT() | C.FI_CONTEXT2());
        fi_ep_attr.type(fi_info.ep_attr(hints), C.FI_EP_RDM());
        fi_tx_attr.msg_order(fi_info.tx_attr(hints), C.FI_ORDER_SAS());
        fi_rx_attr.msg_order(fi_info.rx_attr(hints), C.FI_ORDER_SAS());

        MemorySegment domain = fi_info.domain_attr(hints);
        fi_domain_attr.threading(domain, C.FI_THREAD_DOMAIN());
        fi_domain_attr.resource_mgmt(domain, C.FI_RM_ENABLED());
        fi_domain_attr.av_type(domain, C.FI_AV_TABLE());
        fi_domain_attr.mr_mode(
                domain,
                C.FI_MR_LOCAL() | C.FI_MR_VIRT_ADDR() | C.FI_MR_ALLOCATED() | C.FI_MR_PROV_KEY() | C.FI_MR_ENDPOINT());
        // The wait object of the sockets provider shows completions, not traffic, so it needs its own thread.
        fi_domain_attr.data_progress(
                domain, provider.equals("sockets") ? C.FI_PROGRESS_AUTO() : C.FI_PROGRESS_MANUAL());

        // fi_freeinfo frees the name.
        fi_fabric_attr.prov_name(fi_info.fabric_attr(hints), C.strdup(arena.allocateFrom(provider)));
    }
}
