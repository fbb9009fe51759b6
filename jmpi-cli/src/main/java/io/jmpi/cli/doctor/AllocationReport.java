package io.jmpi.cli.doctor;

import io.jmpi.cli.doctor.HostVerdict.Group;
import io.jmpi.cli.doctor.HostVerdict.Pace;
import io.jmpi.cli.doctor.LinkVerdict.Typical;
import io.jmpi.cli.doctor.Reading.Failed;
import java.time.Duration;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.DoubleFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Puts the verdicts on an allocation into words. Its number of lines does not grow with the hosts. */
final class AllocationReport {
    static final int SOUND = 0;
    static final int JOBS_FAIL = 1;
    static final int NEEDS_CARE = 3;

    /** Of one kind of finding. The rest are summed up. */
    private static final int MOST_SHOWN = 6;

    private final Survey survey;
    private final HostVerdict hosts;
    private final LinkVerdict network;
    private final Paragraphs out = new Paragraphs();

    AllocationReport(Survey survey, Duration time) {
        this.survey = survey;
        hosts = HostVerdict.of(survey.hosts());
        network = new LinkVerdict(survey);
        int ranks = survey.hosts().stream().mapToInt(Survey.Host::ranks).sum();
        out.line("jmpi doctor: " + Figures.count(survey.hosts().size(), "host") + ", " + Figures.count(ranks, "rank")
                + ", " + time.toSeconds() + " s. "
                + switch (exitCode()) {
                    case JOBS_FAIL -> "A job on all these hosts would fail.";
                    case NEEDS_CARE -> "Jobs run, but something is slow or should be fixed.";
                    default -> "Nothing to fix.";
                });
        out.heading("What fails:");
        failures();
        out.heading("What is slow:");
        slowness();
        out.heading("To fix:");
        groups(hosts.advice());
        out.heading("What differs:");
        hosts.rows().forEach(this::difference);
        out.heading("Measured:");
        measurements();
        out.heading(hosts.failures().isEmpty() ? "On all hosts:" : "On all hosts that answered:");
        hosts.rows().forEach((label, values) -> {
            if (values.size() == 1 && !isPeculiar(values.getFirst())) {
                out.row(label, values.getFirst().text());
            }
        });
    }

    int exitCode() {
        if (hosts.failsJobs() || network.failsJobs()) {
            return JOBS_FAIL;
        }
        return hosts.needsCare() || network.needsCare() ? NEEDS_CARE : SOUND;
    }

    String text() {
        return out.toString();
    }

    private void failures() {
        groups(hosts.failures());
        if (hosts.providers().size() > 1) {
            out.item("All hosts need one provider, but they would use "
                    + hosts.providers().stream()
                            .limit(MOST_SHOWN)
                            .map(group -> group.text() + " on " + survey.names(group.hosts()))
                            .collect(Collectors.joining(", and "))
                    + ". Give them the same devices, libfabric and settings, or set JMPI_FABRIC_PROVIDER=none for"
                    + " jmpi's TCP. Only links between like hosts were tried.");
        }
        if (!network.cutOff.isEmpty()) {
            Link example = network.links.stream()
                    .filter(link -> !link.works() && link.touches(network.cutOff))
                    .findFirst()
                    .orElseThrow();
            out.item((network.typical.isEmpty() ? "No link works among " : "Cut off from the other hosts: ")
                    + survey.names(network.cutOff) + ". For example, the link " + failureOf(example));
        }
        links(network.broken, link -> "The link " + failureOf(link), "fail");
    }

    private String failureOf(Link link) {
        Failed failure = Objects.requireNonNull(link.failure());
        // The rest of jmpi's message is advice for programs that connect.
        String cause = " (" + failure.cause().replaceFirst("(?s)\\. It is closed, .*", "") + "). ";
        return "between " + name(link.pair().one()) + " and " + name(link.pair().other())
                + switch (failure.stage()) {
                    case CONNECTING ->
                        " gets no TCP connection" + cause + "Check routes and firewalls. JMPI_FABRIC_INTERFACE chooses"
                                + " the network, and JMPI_TCP_PORTS the ports.";
                    case JOINING ->
                        " connects, but a job of the two does not start" + cause
                                + "TCP must connect in both directions, and the provider must open.";
                    case SHORT_MESSAGES ->
                        " starts a job, but carries no message" + cause + "Check the provider's network and its ports."
                                + " JMPI_FABRIC_INTERFACE chooses another.";
                    case LONG_MESSAGES ->
                        " carries short messages, but no long ones" + cause
                                + "Check that the MTU is the same along the way, and `ulimit -l`.";
                };
    }

    private void slowness() {
        if (!network.slowHosts.isEmpty()) {
            out.item("Slow on the network: " + survey.names(network.slowHosts) + ". Check the cable, the port's speed"
                    + " and error counters, and other traffic; or leave these hosts out.");
        }
        network.evidence.entrySet().stream()
                .limit(MOST_SHOWN)
                .forEach(host -> slowHost(host.getKey(), host.getValue()));
        links(
                network.slow,
                link -> "The link " + ends(link) + " is slow: " + Figures.rate(link.forth()) + " there, "
                        + Figures.rate(link.back()) + " back, " + Figures.time(link.latency()) + "; "
                        + typical(link),
                "are slow");
        if (!network.slow.isEmpty()) {
            out.item("Where only some links of a host are slow, check the switches and cables on their way, and other"
                    + " jobs' traffic.");
        }
        slowPace(hosts.processor(), "processor", "other processes, a quota, the clock and the cooling");
        slowPace(hosts.memory(), "memory", "other processes, and missing or failed modules");
    }

    private void slowHost(int host, List<Link> slow) {
        double sends = Quantiles.median(slow.stream().mapToDouble(link -> link.rateFrom(host)));
        double receives = Quantiles.median(slow.stream().mapToDouble(link -> link.rateFrom(link.partnerOf(host))));
        out.item(name(host) + " is slow on "
                + network.linksOf(host).stream().filter(network::isSlow).count() + " of "
                + Figures.count(network.linksOf(host).size(), "link") + ": " + Figures.rate(sends) + " out, "
                + Figures.rate(receives) + " in, "
                + Figures.time(Quantiles.median(slow.stream().mapToDouble(Link::latency))) + "; "
                + typical(slow.getFirst()));
    }

    private String typical(Link link) {
        Typical typical = network.typicalFor(link);
        return "typical is " + Figures.rate(typical.rate()) + ", " + Figures.time(typical.latency()) + ".";
    }

    private void slowPace(@Nullable Pace pace, String what, String causes) {
        if (pace != null && !pace.slow().isEmpty()) {
            double least =
                    pace.slow().stream().mapToDouble(pace.best()::get).min().orElseThrow();
            out.item("Slow " + what + ": " + survey.names(pace.slow()) + ", with "
                    + (pace.slow().cardinality() > 1 ? "down to " : "") + Figures.rough(100 * least / pace.typical())
                    + "% of the typical speed. Check for " + causes + ".");
        }
    }

    private void links(List<Link> links, Function<Link, String> describe, String verb) {
        links.stream().limit(MOST_SHOWN).map(describe).forEach(out::item);
        if (links.size() > MOST_SHOWN) {
            out.item("In all, " + Figures.count(links.size(), "link") + " " + verb + ", among " + endsOf(links) + ".");
        }
    }

    private void groups(List<Group> groups) {
        groups.stream().limit(MOST_SHOWN).forEach(group -> out.item(where(group.hosts()) + ": " + group.text()));
        if (groups.size() > MOST_SHOWN) {
            out.item(where(beyondShown(groups)) + ": more, which `jmpi doctor` shows there.");
        }
    }

    private void difference(String label, List<Group> values) {
        if (values.size() == 1 && !isPeculiar(values.getFirst())) {
            return;
        }
        for (int i = 0; i < Math.min(values.size(), MOST_SHOWN); i++) {
            BitSet group = values.get(i).hosts();
            boolean usual = i == 0
                    && group.cardinality() > Math.max(MOST_SHOWN, survey.hosts().size() / 2);
            out.row(
                    i == 0 ? label : "",
                    (usual ? Figures.count(group.cardinality(), "host") : survey.names(group)) + ": "
                            + values.get(i).text());
        }
        if (values.size() > MOST_SHOWN) {
            out.row("", survey.names(beyondShown(values)) + ": yet others");
        }
    }

    /** Whether a sound host lacks the row. */
    private boolean isPeculiar(Group only) {
        BitSet others = new BitSet();
        others.set(0, survey.hosts().size());
        others.andNot(only.hosts());
        return others.stream().anyMatch(host -> !survey.hosts().get(host).hasFailed());
    }

    private static BitSet beyondShown(List<Group> groups) {
        BitSet rest = new BitSet();
        groups.stream().skip(MOST_SHOWN).forEach(group -> rest.or(group.hosts()));
        return rest;
    }

    private void measurements() {
        BitSet all = new BitSet();
        all.set(0, survey.hosts().size());
        out.row("Hosts", survey.names(all));
        long possible = survey.hosts().size() * (survey.hosts().size() - 1L) / 2;
        if (possible > 0) {
            out.row(
                    "Links",
                    Figures.exact(network.links.size()) + " of " + Figures.exact(possible) + " tried ("
                            + Figures.rough(100.0 * network.links.size() / possible) + "%)"
                            + (network.cleared == 0
                                    ? ""
                                    : "; " + Figures.exact(network.cleared) + " good only in a second trial")
                            + (network.links.size() == 1
                                    ? "; a link alone is compared only with its other direction"
                                    : ""));
        }
        notTriedAgain(
                "Failed once",
                network.doubtful.stream().filter(link -> !link.works()).toList());
        notTriedAgain("Slow once", network.doubtful.stream().filter(Link::works).toList());
        network.typical.forEach((name, typical) -> {
            List<Link> links = network.links.stream()
                    .filter(link -> link.network().equals(name))
                    .toList();
            Link narrowest =
                    links.stream().min(Comparator.comparingDouble(Link::rate)).orElseThrow();
            Link longest = links.stream()
                    .max(Comparator.comparingDouble(Link::latency))
                    .orElseThrow();
            out.row("Network", name + ", on " + Figures.count(links.size(), "link"));
            out.row("Bandwidth", spread(Figures::rate, typical.rate(), narrowest.rate(), ends(narrowest)));
            out.row("Latency", spread(Figures::time, typical.latency(), longest.latency(), ends(longest)));
        });
        pace("Core's arithmetic", hosts.processor(), steps -> Figures.rough(steps / 1e6) + " million steps/s");
        pace("Core's copying", hosts.memory(), Figures::rate);
    }

    private void notTriedAgain(String label, List<Link> links) {
        if (!links.isEmpty()) {
            out.row(label, Figures.count(links.size(), "link") + " with no second trial, among " + endsOf(links));
        }
    }

    private void pace(String label, @Nullable Pace pace, DoubleFunction<String> unit) {
        if (pace != null) {
            double least = pace.best().stream()
                    .mapToDouble(speed -> speed)
                    .filter(speed -> speed > 0)
                    .min()
                    .orElseThrow();
            out.row(
                    label,
                    spread(unit, pace.typical(), least, "on " + name(pace.best().indexOf(least))));
        }
    }

    private static String spread(DoubleFunction<String> unit, double typical, double worst, String place) {
        return "typical " + unit.apply(typical) + ", worst " + unit.apply(worst) + " " + place;
    }

    private String where(BitSet group) {
        return group.cardinality() == survey.hosts().size() ? "All hosts" : survey.names(group);
    }

    private String ends(Link link) {
        return "from " + name(link.pair().one()) + " to " + name(link.pair().other());
    }

    private String endsOf(List<Link> links) {
        BitSet ends = new BitSet();
        for (Link link : links) {
            ends.set(link.pair().one());
            ends.set(link.pair().other());
        }
        return survey.names(ends);
    }

    private String name(int host) {
        return survey.hosts().get(host).name();
    }
}
