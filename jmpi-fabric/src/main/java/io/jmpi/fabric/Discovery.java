package io.jmpi.fabric;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.settings.Suggestions;
import io.jmpi.core.settings.Warnings;
import io.jmpi.fabric.bindings.fi_info;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the provider and the interface. */
final class Discovery {

    /**
     * A rank's place in its job.
     *
     * @param localRank its place among the ranks of its host
     * @param connecting the addresses of this host that are known to reach others
     */
    record Seat(int ranks, int localRank, boolean oneHost, Set<InetAddress> connecting) {}

    /**
     * A provider on an interface.
     *
     * @param info an {@code fi_info}, which the caller frees
     * @param alike what the ranks of this host choose from
     * @param whyNotRdma set, with the cure, if the choice was free and fell on TCP beside an RDMA device
     */
    record Choice(
            MemorySegment info,
            Offer offer,
            List<Offer> alike,
            @Nullable String whyNotRdma) {}

    private static final List<String> KNOWN_NAMES =
            List.of("auto", "verbs", "cxi", "efa", "opx", "psm3", "tcp", "sockets");

    final Adapters adapters = new Adapters(KernelFiles.HOST);
    final VerbsLimits verbsLimits;
    final VerbsQueues verbsQueues;

    /** Why each provider that a device calls for was passed over, with the cure. */
    final List<String> passedOver = new ArrayList<>();

    private final Libfabric library;
    private final Seat seat;
    private final String setting;
    private final String wanted;
    private final InterfaceFilter filter;
    private final boolean onlyRdma;
    private final Spreading spreading = new Spreading(KernelFiles.HOST, adapters, Spreading::linkOf);
    private final Deque<Interconnect> untried = new ArrayDeque<>();

    /** What the filter refused in the last search. */
    private final Set<String> refused = new LinkedHashSet<>();

    private @Nullable String whyNotOpened;

    /** Sets libfabric's variables, so nothing may have asked it for a provider yet. */
    Discovery(Libfabric library, Settings settings, Seat seat) {
        this.library = library;
        this.seat = seat;
        onlyRdma = LibfabricUse.of(settings) == LibfabricUse.FOR_RDMA;
        setting = settings.get(FabricSettings.PROVIDER);
        wanted = setting.toLowerCase(Locale.ROOT);
        filter = settings.get(FabricSettings.INTERFACE);
        if (isAutomatic() && !seat.oneHost) {
            untried.addAll(adapters.interconnects());
        }
        boolean verbs = isAutomatic() ? adapters.interconnects().contains(Interconnect.VERBS) : Offer.isVerbs(wanted);
        verbsLimits = VerbsLimits.of(verbs ? adapters.usableBy(Interconnect.VERBS) : List.of());
        verbsQueues = VerbsQueues.plan(seat.ranks, verbsLimits, System.getenv());
        ProviderVariables.setBeforeAsking(
                seat.ranks,
                settings.get(FabricSettings.CONNECT_TIMEOUT),
                adapters.interconnects(),
                verbs ? verbsQueues : null);
    }

    boolean isOffered(String provider) {
        MemorySegment list = Hints.query(library, provider, false);
        library.freeinfo(list);
        return list.address() != 0;
    }

    private boolean isAutomatic() {
        return wanted.equals("auto");
    }

    /** Throws the reason where jmpi's own TCP is to take over. */
    Choice choose() {
        if (!isAutomatic()) {
            return require(wanted.equals("verbs") ? Offer.VERBS : wanted, null);
        }
        while (!untried.isEmpty()) {
            String provider = untried.removeFirst().provider;
            Choice choice = find(provider, null);
            if (choice != null) {
                if (whyNotOpened != null) {
                    // It may have opened for other ranks, as when a device has too few contexts for all.
                    Warnings.give("a rank on " + RdmaHost.name() + " tries " + provider
                            + " instead, which all must then use: " + whyNotOpened);
                }
                return choice;
            }
            passedOver.add(whyNot(provider));
        }
        String whyNotRdma = passedOver.isEmpty() ? null : String.join(" ", passedOver);
        if (onlyRdma && whyNotRdma != null) {
            throw new MpiException(ErrorClass.UNSUPPORTED_OPERATION, whyNotRdma);
        }
        return require("tcp", whyNotRdma);
    }

    /** Notes that a choice did not open, so that {@link #choose} makes another. It throws if there can be none. */
    void passOver(Offer offer, MpiException failure) {
        if (Interconnect.of(offer.provider()) == null) {
            throw failure;
        }
        String cause = failure.getMessage() + ". "
                + Objects.requireNonNullElse(RdmaHost.memlockAdvice(), "FI_LOG_LEVEL=warn shows why.");
        if (!isAutomatic()) {
            throw new MpiException(ErrorClass.OTHER, cause, failure);
        }
        passedOver.add(cause);
        whyNotOpened = cause;
    }

    Domain.Terms termsOf(Offer offer) {
        return new Domain.Terms(
                spareLockedBytes(offer),
                Offer.isVerbs(offer.provider()) && !verbsQueues.shared(),
                offer.isRxd() || adapters.isSoftIwarp(offer));
    }

    /** What {@code ulimit -l} leaves for the program's memory. Only the need of verbs is known; the others get half. */
    private long spareLockedBytes(Offer offer) {
        long limit = Interconnect.of(offer.provider()) == null ? Long.MAX_VALUE : RdmaHost.lockableBytes();
        if (limit == Long.MAX_VALUE) {
            return limit;
        }
        return Offer.isVerbs(offer.provider()) ? limit - verbsQueues.lockedBytes(seat.ranks) : limit / 2;
    }

    private Choice require(String provider, @Nullable String whyNotRdma) {
        Choice choice = find(provider, whyNotRdma);
        if (choice == null) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    FabricSettings.PROVIDER.name() + " (" + FabricSettings.PROVIDER.variable() + ") is \"" + setting
                            + "\", but " + provider + " cannot be used on " + RdmaHost.name() + ". "
                            + whyNot(provider));
        }
        return choice;
    }

    /** Explains the search that has just failed, with the cure. */
    private String whyNot(String provider) {
        if (!refused.isEmpty()) {
            return FabricSettings.INTERFACE.name() + " (" + FabricSettings.INTERFACE.variable() + ") is \"" + filter
                    + "\", but " + provider + " has only " + String.join(", ", refused) + ". Name one of those.";
        }
        if (locksTooMuch(provider)) {
            return RdmaHost.memlockAdvice(
                    RdmaHost.lockableBytes(),
                    "but verbs needs " + (verbsQueues.lockedBytes(seat.ranks) >> 10) + " KiB in each of " + seat.ranks
                            + " ranks");
        }
        Interconnect interconnect = Interconnect.of(provider);
        if (interconnect != null) {
            return adapters.whyNotOffered(interconnect);
        }
        return "libfabric has no such provider with reliable messages and RMA."
                + (Offer.runsOnSockets(provider)
                        ? " Is a network interface up, and do FI_PROVIDER and FI_*_IFACE allow it?"
                        : Suggestions.didYouMean(provider, KNOWN_NAMES));
    }

    private boolean locksTooMuch(String provider) {
        return Offer.isVerbs(provider)
                && !adapters.usableBy(Interconnect.VERBS).isEmpty()
                && verbsQueues.lockedBytes(seat.ranks) > RdmaHost.lockableBytes();
    }

    private @Nullable Choice find(String provider, @Nullable String whyNotRdma) {
        refused.clear();
        if (locksTooMuch(provider)) {
            return null;
        }
        MemorySegment list =
                Hints.query(library, provider, seat.oneHost && filter.isAny() && Offer.runsOnSockets(provider));
        try {
            Map<Offer, MemorySegment> offers = new LinkedHashMap<>();
            for (MemorySegment info = list; info.address() != 0; info = fi_info.next(info)) {
                Offer offer = Offer.of(info);
                if (isUsable(offer)) {
                    offers.putIfAbsent(offer, info);
                }
            }
            if (offers.isEmpty()) {
                return null;
            }
            // The first of several that are as good.
            Offer best = Collections.max(
                    offers.keySet(),
                    Comparator.comparingInt((Offer offer) -> merit(offer, provider))
                            .thenComparingInt(this::gigabits));
            List<Offer> alike = spreading.alike(best, List.copyOf(offers.keySet()));
            Offer own = spreading.pick(alike, seat.localRank);
            return new Choice(library.dupinfo(Objects.requireNonNull(offers.get(own))), own, alike, whyNotRdma);
        } finally {
            library.freeinfo(list);
        }
    }

    /** Verbs lists devices that have no address too, but connects by address. cxi lists those whose link is down. */
    private boolean isUsable(Offer offer) {
        Adapter adapter = adapters.of(offer);
        if ((Offer.isVerbs(offer.provider()) && !offer.reachesOut()) || (adapter != null && !adapter.up())) {
            return false;
        }
        boolean accepted =
                filter.accepts(offer) || (adapter != null && adapter.name().equals(filter.text()));
        if (!accepted) {
            refused.add(offer.place());
        }
        return accepted;
    }

    /** What connects comes first. Among equals it prefers a provider with no layer that was not asked for. */
    private int merit(Offer offer, String provider) {
        boolean connects = offer.address() != null && seat.connecting.contains(offer.address());
        return (connects ? 100 : 0) + 2 * offer.merit() + (offer.provider().equals(provider) ? 1 : 0);
    }

    private int gigabits(Offer offer) {
        Adapter adapter = adapters.of(offer);
        return adapter == null ? 0 : adapter.gigabits();
    }
}
