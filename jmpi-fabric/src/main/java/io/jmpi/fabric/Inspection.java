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

/** Reports what a job that spans hosts would find here. It opens no endpoint. */
final class Inspection {
    /** Asking for every provider at once would start some that install signal handlers. */
    private static final List<String> PROVIDERS = List.of(Offer.VERBS, "tcp", "sockets");

    private static final String FALLS_BACK = "Jobs would use TCP although this host has an RDMA device. ";

    private Inspection() {}

    static Report run(Settings settings) {
        try (Arena arena = Arena.ofConfined()) {
            SignalHandlers handlers = new SignalHandlers(arena);
            try {
                Libfabric library = Libfabric.load(settings.get(FabricSettings.LIBRARY), 1);
                handlers.restore();
                return describe(library, settings);
            } catch (MpiException e) {
                List<String> problems = new ArrayList<>();
                String chosen = withoutLibfabric(settings, String.valueOf(e.getMessage()), problems);
                return new Report(e.getMessage(), "", List.of(), chosen, RdmaHost.devices(), List.copyOf(problems));
            } finally {
                handlers.restore();
            }
        }
    }

    private static Report describe(Libfabric library, Settings settings) {
        List<String> providers = new ArrayList<>();
        for (String name : PROVIDERS) {
            if (Discovery.isOffered(library, name)) {
                providers.add(name);
            }
        }
        List<String> problems = new ArrayList<>();
        String chosen;
        try {
            chosen = LibfabricUse.of(settings) == LibfabricUse.NEVER
                    ? ownTcp(settings, problems)
                    : choose(library, settings, problems);
        } catch (MpiException e) {
            chosen = withoutLibfabric(settings, String.valueOf(e.getMessage()), problems);
        }
        return new Report(
                null, library.version(), List.copyOf(providers), chosen, RdmaHost.devices(), List.copyOf(problems));
    }

    private static String choose(Libfabric library, Settings settings, List<String> problems) {
        Discovery.Choice choice = new Discovery(library, settings, false, Set.of()).choose();
        Offer offer = Offer.of(choice.info());
        library.freeinfo(choice.info());
        if (choice.whyNotVerbs() != null) {
            problems.add(FALLS_BACK + choice.whyNotVerbs());
        }
        String memlock = Offer.isVerbs(offer.provider()) ? RdmaHost.memlockAdvice() : null;
        if (memlock != null) {
            problems.add(memlock);
        }
        return describe(offer, problems);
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
