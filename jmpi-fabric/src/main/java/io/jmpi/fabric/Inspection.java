package io.jmpi.fabric;

import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.FabricProvider.Report;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;

/** Reports what a job that spans hosts would find here. It opens no endpoint. */
final class Inspection {
    /** Asking for every provider at once would start some that install signal handlers. */
    private static final List<String> PROVIDERS = List.of(Offer.VERBS, "tcp", "sockets");

    private Inspection() {}

    static Report run(Settings settings) {
        try (Arena arena = Arena.ofConfined()) {
            SignalHandlers handlers = new SignalHandlers(arena);
            try {
                Libfabric library = Libfabric.load(settings.get(FabricSettings.LIBRARY), 1);
                handlers.restore();
                return describe(library, settings);
            } catch (MpiException e) {
                return new Report(String.valueOf(e.getMessage()), "", List.of(), "", RdmaHost.devices(), List.of());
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
        String chosen = "none";
        try {
            Discovery.Choice choice = new Discovery(library, settings, false).choose();
            Offer offer = Offer.of(choice.info());
            library.freeinfo(choice.info());
            chosen = offer.toString();
            if (choice.whyNotVerbs() != null) {
                problems.add("Jobs would use TCP although this host has an RDMA device. " + choice.whyNotVerbs());
            }
            String memlock = Offer.isVerbs(offer.provider()) ? RdmaHost.memlockAdvice() : null;
            if (memlock != null) {
                problems.add(memlock);
            }
            if (offer.address() != null && !offer.reachesOut()) {
                problems.add("Other hosts cannot reach " + offer.place() + ". For jobs that span hosts, bring a network"
                        + " interface up, and name it in " + FabricSettings.INTERFACE.variable() + ".");
            }
        } catch (MpiException e) {
            problems.add(String.valueOf(e.getMessage()));
        }
        return new Report(
                null, library.version(), List.copyOf(providers), chosen, RdmaHost.devices(), List.copyOf(problems));
    }
}
