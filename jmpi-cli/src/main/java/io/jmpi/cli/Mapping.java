package io.jmpi.cli;

import io.jmpi.launch.Binding;
import io.jmpi.launch.JobSpec;
import io.jmpi.launch.placement.Host;
import io.jmpi.launch.placement.Placer;
import java.util.List;
import java.util.Locale;

/** The options that say how ranks are dealt onto hosts and bound there. Of two that disagree, the later counts. */
public final class Mapping {
    private static final String POLICIES = "slot, core, node or ppr:N:node, with :PE=N, :OVERSUBSCRIBE or neither";
    private static final int MAX_CORES = 4096;

    private final Options job;
    private final List<String> notices;
    private boolean byHost;
    private boolean hasOrder;
    private int perHost;
    private int coresPerRank;
    private Placer.Oversubscription oversubscription = Placer.Oversubscription.BY_STYLE;

    public Mapping(Options job, List<String> notices) throws Refusal {
        this.job = job;
        this.notices = notices;
        for (Options.Given given : job.all(ExecOption.values())) {
            ExecOption option = given.option();
            if (option == ExecOption.PER_HOST || option == ExecOption.ONE_PER_HOST) {
                perHost = option == ExecOption.PER_HOST ? given.number(1, JobSpec.MAX_RANKS) : 1;
            } else if (option == ExecOption.BY_HOST || option == ExecOption.BY_SLOT) {
                byHost = option == ExecOption.BY_HOST;
                hasOrder = true;
            } else if (option == ExecOption.CORES_PER_RANK) {
                coresPerRank = given.number(1, MAX_CORES);
            } else if (option == ExecOption.OVERSUBSCRIBE) {
                oversubscription = Placer.Oversubscription.ALLOWED;
            } else if (option == ExecOption.NO_OVERSUBSCRIBE) {
                oversubscription = Placer.Oversubscription.FORBIDDEN;
            } else if (option == ExecOption.MAP_BY) {
                readPolicy(given);
            }
        }
    }

    Placer placer(List<Host> hosts) {
        return new Placer(hosts, byHost, perHost, oversubscription);
    }

    public boolean hasRanksPerHost() {
        return perHost > 0;
    }

    /** Whether an option says in which order hosts get their ranks. */
    public boolean hasOrder() {
        return hasOrder;
    }

    Binding binding() throws Refusal {
        Options.Given given = job.last(ExecOption.BIND_TO);
        if (given == null) {
            return coresPerRank > 0 ? Binding.cores(coresPerRank) : Binding.SHARE;
        }
        String[] parts = parts(given);
        boolean cores = parts[0].equals("core");
        int count = Math.max(1, coresPerRank);
        for (int i = 1; i < parts.length; i++) {
            if (cores && !parts[i].isEmpty() && Character.isDigit(parts[i].charAt(0))) {
                count = Options.wholeNumber(given.name() + " core:N", parts[i], 1, MAX_CORES);
            } else if (!parts[i].equals("overload-allowed") && !parts[i].equals("if-supported")) {
                throw given.takes("none, core, core:N or socket");
            }
        }
        Binding binding = switch (parts[0]) {
            case "none" -> Binding.NONE;
            case "core" -> Binding.cores(count);
            case "socket", "package" -> Binding.PACKAGE;
            default -> throw given.takes("none, core, core:N or socket");
        };
        if (coresPerRank > 1 && !cores) {
            throw Refusal.usage(given.name() + " " + given.value() + " contradicts " + coresPerRank
                    + " cores for each rank. Leave one of them out.");
        }
        return binding;
    }

    private void readPolicy(Options.Given given) throws Refusal {
        String[] parts = parts(given);
        int modifiers = 1;
        hasOrder |= !parts[0].isEmpty() && !parts[0].equals("ppr");
        switch (parts[0]) {
            case "" -> {}
            case "slot", "core", "hwthread" -> byHost = false;
            case "node" -> byHost = true;
            case "socket", "package", "numa", "l1cache", "l2cache", "l3cache" -> {
                byHost = false;
                notices.add(given.name() + " " + parts[0] + " fills hosts by slot. Where ranks run inside a host is"
                        + " up to --bind-to.");
            }
            case "ppr" -> {
                if (parts.length < 3 || !parts[2].equals("node")) {
                    throw given.takes("ranks per host only, as in ppr:4:node");
                }
                perHost = Options.wholeNumber(given.name() + " ppr:N", parts[1], 1, JobSpec.MAX_RANKS);
                modifiers = 3;
            }
            default -> throw given.takes(POLICIES);
        }
        for (int i = modifiers; i < parts.length; i++) {
            if (parts[i].startsWith("pe=")) {
                coresPerRank = Options.wholeNumber(given.name() + " PE=N", parts[i].substring(3), 1, MAX_CORES);
            } else if (parts[i].equals("oversubscribe")) {
                oversubscription = Placer.Oversubscription.ALLOWED;
            } else if (parts[i].equals("nooversubscribe")) {
                oversubscription = Placer.Oversubscription.FORBIDDEN;
            } else {
                throw given.takes(POLICIES);
            }
        }
    }

    private static String[] parts(Options.Given given) {
        return given.value().strip().toLowerCase(Locale.ROOT).replace(',', ':').split(":", -1);
    }
}
