package io.jmpi.fabric;

import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.FabricProvider.Report;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.net.SocketException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reports what a job that spans hosts would find here. It opens no endpoint. */
final class Inspection {
    /** A job of any size needs this much. */
    private static final Discovery.Seat SEAT = new Discovery.Seat(2, 0, false, Set.of());

    private static final int MOST_RANKS = 1 << 20;

    private static final String FALLS_BACK = "Jobs would use TCP although this host has an RDMA device. ";

    private Inspection() {}

    static Report run(Settings settings) {
        try (Arena arena = Arena.ofConfined()) {
            SignalHandlers handlers = new SignalHandlers(arena);
            try {
                Libfabric library = Libfabric.load(settings.get(FabricSettings.LIBRARY));
                handlers.restore();
                return describe(library, settings);
            } catch (MpiException e) {
                List<String> problems = new ArrayList<>();
                String chosen = withoutLibfabric(settings, String.valueOf(e.getMessage()), problems);
                List<String> devices = new Adapters(KernelFiles.HOST).names();
                return new Report(e.getMessage(), "", List.of(), chosen, devices, List.copyOf(problems));
            } finally {
                handlers.restore();
            }
        }
    }

    private static Report describe(Libfabric library, Settings settings) {
        Discovery discovery = new Discovery(library, settings, SEAT);
        // Asking for every provider at once would start some that install signal handlers.
        List<String> providers = Stream.concat(
                        discovery.adapters.interconnects().stream().map(interconnect -> interconnect.provider),
                        Stream.of("tcp", "sockets"))
                .filter(discovery::isOffered)
                .toList();
        List<String> problems = new ArrayList<>();
        String chosen;
        try {
            chosen = LibfabricUse.of(settings) == LibfabricUse.NEVER
                    ? ownTcp(settings, problems)
                    : choose(library, discovery, problems);
        } catch (MpiException e) {
            chosen = withoutLibfabric(settings, String.valueOf(e.getMessage()), problems);
        }
        return new Report(
                null, library.version(), providers, chosen, discovery.adapters.names(), List.copyOf(problems));
    }

    private static String choose(Libfabric library, Discovery discovery, List<String> problems) {
        Discovery.Choice choice = discovery.choose();
        library.freeinfo(choice.info());
        Offer offer = choice.offer();
        if (choice.whyNotRdma() != null) {
            problems.add(FALLS_BACK + choice.whyNotRdma());
        } else if (!discovery.passedOver.isEmpty()) {
            problems.add("Jobs would use " + offer.provider() + ", which is not the first choice for this host. "
                    + String.join(" ", discovery.passedOver));
        }
        long limit = RdmaHost.lockableBytes();
        if (limit != Long.MAX_VALUE && Interconnect.of(offer.provider()) != null) {
            problems.add(RdmaHost.memlockAdvice(
                    limit,
                    Offer.isVerbs(offer.provider())
                            ? "which lets verbs serve " + mostRanks(discovery, limit) + " ranks at most"
                            : "and " + offer.provider() + " may need more"));
        }
        // Every rank of the host gives the same answer, whichever device it takes.
        List<Offer> alike = choice.alike();
        String others =
                alike.stream().skip(1).map(other -> ", " + other.place()).collect(Collectors.joining());
        String queues = !Offer.isVerbs(offer.provider())
                ? ""
                : discovery.verbsQueues.shared()
                        ? ", with a shared receive queue"
                        : ", with a receive queue for each peer";
        return describe(alike.getFirst(), problems) + others + (alike.size() > 1 ? ", by NUMA node" : "") + queues;
    }

    private static int mostRanks(Discovery discovery, long limit) {
        int fitting = SEAT.ranks();
        for (int step = MOST_RANKS; step > 0; step /= 2) {
            int ranks = fitting + step;
            if (VerbsQueues.plan(ranks, discovery.verbsLimits, System.getenv()).lockedBytes(ranks) <= limit) {
                fitting = ranks;
            }
        }
        return fitting;
    }

    private static String withoutLibfabric(Settings settings, String reason, List<String> problems) {
        LibfabricUse use = LibfabricUse.of(settings);
        if (use != LibfabricUse.NEVER) {
            problems.add(use == LibfabricUse.FOR_RDMA ? FALLS_BACK + reason : reason);
        }
        return use == LibfabricUse.ALWAYS ? "none" : ownTcp(settings, problems);
    }

    private static String ownTcp(Settings settings, List<String> problems) {
        try {
            List<Offer> offers = TcpListener.chosenOffers(settings.get(FabricSettings.INTERFACE));
            Offer loopback = new Offer(Offer.OWN_TCP, "loopback", InetAddress.getLoopbackAddress());
            return describe(offers.isEmpty() ? loopback : offers.getFirst(), problems)
                    + (offers.size() > 1 ? ", or the first other network that connects" : "");
        } catch (MpiException | SocketException e) {
            problems.add(String.valueOf(e.getMessage()));
            return "none";
        }
    }

    private static String describe(Offer offer, List<String> problems) {
        if (offer.address() != null && !offer.reachesOut()) {
            problems.add("Other hosts cannot reach " + offer.place() + ". For jobs that span hosts, bring a network"
                    + " interface up, and name it in " + FabricSettings.INTERFACE.variable() + ".");
        }
        return offer.toString();
    }
}
