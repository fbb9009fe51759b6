package io.jmpi.fabric;

import static java.lang.foreign.MemorySegment.NULL;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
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
import java.net.InetAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the provider and the interface. */
final class Discovery {

    /**
     * A provider on an interface.
     *
     * @param info an {@code fi_info}, which the caller frees
     * @param whyNotVerbs set, with the cure, if the choice was free and fell on TCP beside an RDMA device
     */
    record Choice(MemorySegment info, @Nullable String whyNotVerbs) {}

    private final Libfabric library;
    private final String setting;
    private final String wanted;
    private final InterfaceFilter filter;
    private final boolean oneHost;
    private final boolean onlyVerbs;
    private final Set<InetAddress> connecting;

    /** What the filter refused in the last search. */
    private final Set<String> refused = new LinkedHashSet<>();

    /** {@code connecting} has the addresses of this host that are known to reach others. */
    Discovery(Libfabric library, Settings settings, boolean oneHost, Set<InetAddress> connecting) {
        this.connecting = connecting;
        onlyVerbs = LibfabricUse.of(settings) == LibfabricUse.FOR_RDMA;
        this.library = library;
        this.oneHost = oneHost;
        setting = settings.get(FabricSettings.PROVIDER);
        wanted = setting.toLowerCase(Locale.ROOT);
        filter = settings.get(FabricSettings.INTERFACE);
    }

    static boolean isOffered(Libfabric library, String name) {
        MemorySegment list = query(library, name, false);
        library.freeinfo(list);
        return list.address() != 0;
    }

    boolean isAutomatic() {
        return wanted.equals("auto");
    }

    Choice choose() {
        if (!isAutomatic()) {
            return new Choice(require(wanted.equals("verbs") ? Offer.VERBS : wanted), null);
        }
        if (oneHost || RdmaHost.devices().isEmpty()) {
            return new Choice(require("tcp"), null);
        }
        MemorySegment verbs = find(Offer.VERBS);
        return verbs.address() != 0 ? new Choice(verbs, null) : fallBack(whyNot(Offer.VERBS));
    }

    /** Throws the reason where jmpi's own TCP is to take over. */
    Choice fallBack(String whyNotVerbs) {
        if (onlyVerbs) {
            throw new MpiException(ErrorClass.UNSUPPORTED_OPERATION, whyNotVerbs);
        }
        return new Choice(require("tcp"), whyNotVerbs);
    }

    private MemorySegment require(String name) {
        MemorySegment info = find(name);
        if (info.address() == 0) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    FabricSettings.PROVIDER.name() + " (" + FabricSettings.PROVIDER.variable() + ") is \"" + setting
                            + "\", but " + name + " cannot be used on " + RdmaHost.name() + ". " + whyNot(name));
        }
        return info;
    }

    /** Explains the search that has just failed, with the cure. */
    private String whyNot(String name) {
        if (!refused.isEmpty()) {
            return FabricSettings.INTERFACE.name() + " (" + FabricSettings.INTERFACE.variable() + ") is \"" + filter
                    + "\", but " + name + " has only " + String.join(", ", refused) + ". Name one of those.";
        }
        if (Offer.isVerbs(name)) {
            String memlock = RdmaHost.devices().isEmpty() ? null : RdmaHost.whyMemlockIsTooLow();
            return memlock != null ? memlock : RdmaHost.whyNoVerbs();
        }
        return "libfabric has no such provider with reliable messages and RMA."
                + (Offer.runsOnSockets(name)
                        ? " Is a network interface up, and do FI_PROVIDER and FI_*_IFACE allow it?"
                        : Suggestions.didYouMean(name, List.of("auto", "verbs", "tcp", "sockets")));
    }

    /** The best {@code fi_info} of a provider, or {@code NULL}. */
    private MemorySegment find(String name) {
        refused.clear();
        boolean verbs = Offer.isVerbs(name);
        if (verbs && RdmaHost.whyMemlockIsTooLow() != null) {
            return NULL;
        }
        MemorySegment list = query(library, name, oneHost && filter.isAny() && Offer.runsOnSockets(name));
        try {
            MemorySegment best = NULL;
            int bestMerit = -1;
            for (MemorySegment info = list; info.address() != 0; info = fi_info.next(info)) {
                Offer offer = Offer.of(info);
                // Verbs lists devices that have no address too, but connects by address.
                if (verbs && !offer.reachesOut()) {
                    continue;
                }
                if (!filter.accepts(offer)) {
                    refused.add(offer.place());
                } else if (merit(offer, name) > bestMerit) {
                    best = info;
                    bestMerit = merit(offer, name);
                }
            }
            return best.address() == 0 ? NULL : library.dupinfo(best);
        } finally {
            library.freeinfo(list);
        }
    }

    /** What connects comes first. Among equals it prefers a provider with no layer that was not asked for. */
    private int merit(Offer offer, String name) {
        boolean connects = offer.address() != null && connecting.contains(offer.address());
        return (connects ? 100 : 0) + 2 * offer.merit() + (offer.provider().equals(name) ? 1 : 0);
    }

    private static MemorySegment query(Libfabric library, String name, boolean loopback) {
        MemorySegment hints = library.dupinfo(NULL);
        try (Arena arena = Arena.ofConfined()) {
            describeNeeds(hints, name, arena);
            return library.getinfo(loopback ? arena.allocateFrom("127.0.0.1") : NULL, hints, arena);
        } finally {
            library.freeinfo(hints);
        }
    }

    private static void describeNeeds(MemorySegment hints, String name, Arena arena) {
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
                domain, C.FI_MR_LOCAL() | C.FI_MR_VIRT_ADDR() | C.FI_MR_ALLOCATED() | C.FI_MR_PROV_KEY());
        // The wait object of the sockets provider shows completions, not traffic, so it needs its own thread.
        fi_domain_attr.data_progress(domain, name.equals("sockets") ? C.FI_PROGRESS_AUTO() : C.FI_PROGRESS_MANUAL());

        // fi_freeinfo frees the name.
        fi_fabric_attr.prov_name(fi_info.fabric_attr(hints), C.strdup(arena.allocateFrom(name)));
    }
}
