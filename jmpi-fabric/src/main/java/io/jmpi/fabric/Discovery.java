package io.jmpi.fabric;

import static java.lang.foreign.MemorySegment.NULL;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.Suggestions;
import io.jmpi.fabric.bindings.C;
import io.jmpi.fabric.bindings.fi_domain_attr;
import io.jmpi.fabric.bindings.fi_ep_attr;
import io.jmpi.fabric.bindings.fi_fabric_attr;
import io.jmpi.fabric.bindings.fi_info;
import io.jmpi.fabric.bindings.fi_rx_attr;
import io.jmpi.fabric.bindings.fi_tx_attr;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Locale;

/** Chooses the provider and the interface. */
final class Discovery {
    private static final String VERBS = "verbs;ofi_rxm";

    /** The providers that move data through the kernel's sockets, so that no device ever holds an address. */
    private static final List<String> ON_SOCKETS = List.of("tcp", "sockets", "net", "udp");

    private Discovery() {}

    /** Returns an {@code fi_info}, which the caller frees. */
    static MemorySegment choose(Libfabric library, String setting, boolean oneHost) {
        String wanted = setting.toLowerCase(Locale.ROOT);
        List<String> names = switch (wanted) {
            case "auto" -> oneHost ? List.of("tcp") : List.of(VERBS, "tcp");
            case "verbs" -> List.of(VERBS);
            default -> List.of(wanted);
        };
        for (String name : names) {
            MemorySegment info = find(library, name, oneHost);
            if (info.address() != 0) {
                return info;
            }
        }
        String advice = wanted.equals("verbs")
                ? " Verbs needs an RDMA device that is up, with an IP address on its interface."
                : wanted.equals("auto") || ON_SOCKETS.contains(wanted)
                        ? " Is a network interface up, and do FI_PROVIDER and FI_*_IFACE allow it?"
                        : Suggestions.didYouMean(wanted, List.of("auto", "verbs", "tcp", "sockets"));
        throw new MpiException(
                ErrorClass.UNSUPPORTED_OPERATION,
                FabricSettings.PROVIDER.name() + " (" + FabricSettings.PROVIDER.variable() + ") is \"" + setting
                        + "\", but libfabric has no such provider with reliable messages and RMA on this host."
                        + advice);
    }

    /** The provider's name with its layers, such as {@code tcp;ofi_rxm}. */
    static String nameOf(MemorySegment info) {
        return fi_fabric_attr.prov_name(fi_info.fabric_attr(info)).getString(0);
    }

    /** A provider's name without its layers, such as {@code tcp}. */
    static String coreOf(String name) {
        int end = name.indexOf(';');
        return end < 0 ? name : name.substring(0, end);
    }

    static boolean runsOnSockets(String name) {
        return ON_SOCKETS.contains(coreOf(name));
    }

    private static MemorySegment find(Libfabric library, String name, boolean oneHost) {
        MemorySegment hints = library.dupinfo(NULL);
        try (Arena arena = Arena.ofConfined()) {
            describeNeeds(hints, name, arena);
            MemorySegment source = oneHost && runsOnSockets(name) ? arena.allocateFrom("127.0.0.1") : NULL;
            MemorySegment list = library.getinfo(source, hints, arena);
            if (list.address() == 0) {
                return NULL;
            }
            MemorySegment best = list;
            for (MemorySegment info = list; info.address() != 0; info = fi_info.next(info)) {
                if (merit(info, name) > merit(best, name)) {
                    best = info;
                }
            }
            MemorySegment chosen = library.dupinfo(best);
            library.freeinfo(list);
            return chosen;
        } finally {
            library.freeinfo(hints);
        }
    }

    /** Prefers an interface that reaches other hosts, and then a provider with no layer that was not asked for. */
    private static int merit(MemorySegment info, String name) {
        MemorySegment domain = fi_domain_attr.name(fi_info.domain_attr(info));
        boolean loopback = domain.address() != 0 && domain.getString(0).equals("lo");
        return (loopback ? 0 : 2) + (nameOf(info).equals(name) ? 1 : 0);
    }

    private static void describeNeeds(MemorySegment hints, String name, Arena arena) {
        // Tags match nothing here, but rxm over tcp sends tagged messages without a header of its own.
        fi_info.caps(hints, C.FI_TAGGED() | C.FI_SEND() | C.FI_RECV() | C.FI_RMA() | C.FI_READ() | C.FI_REMOTE_READ());
        fi_info.mode(hints, C.FI_CONTEXT() | C.FI_CONTEXT2());
        fi_ep_attr.type(fi_info.ep_attr(hints), C.FI_EP_RDM());
        fi_tx_attr.msg_order(fi_info.tx_attr(hints), C.FI_ORDER_SAS());
        fi_rx_attr.msg_order(fi_info.rx_attr(hints), C.FI_ORDER_SAS());

        MemorySegment domain = fi_info.domain_attr(hints);
        fi_domain_attr.threading(domain, C.FI_THREAD_DOMAIN());
        fi_domain_attr.resource_mgmt(domain, C.FI_RM_ENABLED());
        fi_domain_attr.av_type(domain, C.FI_AV_TABLE());
        fi_domain_attr.mr_mode(
                domain, C.FI_MR_LOCAL() | C.FI_MR_VIRT_ADDR() | C.FI_MR_ALLOCATED() | C.FI_MR_PROV_KEY());
        // The wait object of the sockets provider shows completions, not traffic, so it needs its own thread.
        fi_domain_attr.data_progress(domain, name.equals("sockets") ? C.FI_PROGRESS_AUTO() : C.FI_PROGRESS_MANUAL());

        // fi_freeinfo frees the name.
        fi_fabric_attr.prov_name(fi_info.fabric_attr(hints), C.strdup(arena.allocateFrom(name)));
    }
}
