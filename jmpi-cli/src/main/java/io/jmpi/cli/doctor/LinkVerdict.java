package io.jmpi.cli.doctor;

import io.jmpi.cli.doctor.Pairing.Pair;
import io.jmpi.cli.doctor.Survey.Sample;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The judgement of the network. A link is <em>bad</em> if it fails or is slow. Nothing is blamed for one measurement, and no link for
 * a fault of its host. The links of hosts that have failed do not count.
 */
final class LinkVerdict {
    /** Far more than the switches of a large network add. */
    private static final double SLOW_LATENCY = 3;

    /** Of a slow host's link, against that host's others. */
    private static final double FAR_WORSE = 4;

    /** A host is slow if this share of its links are. */
    private static final double MOST_LINKS = 0.75;

    /** What the better links of a network do. A median would be a slow link's as soon as three hosts in ten are slow. */
    record Typical(double latency, double rate) {}

    final List<Link> links;

    /** By network. */
    final Map<String, Typical> typical = new TreeMap<>();

    /** They have no working link, or only among themselves. */
    final BitSet cutOff = new BitSet();

    final BitSet slowHosts = new BitSet();

    /** For each slow host, the slowest first: the links that it is blamed for. */
    final Map<Integer, List<Link>> evidence = new LinkedHashMap<>();

    final List<Link> broken;

    /** The slowest first. */
    final List<Link> slow;

    /** Bad in their only trial, with no host to blame. */
    final List<Link> doubtful;

    /** How many were bad in their first trial only. */
    final long cleared;

    private final List<List<Link>> byHost = new ArrayList<>();

    LinkVerdict(Survey survey) {
        Map<Pair, Link> best = new LinkedHashMap<>();
        Map<Pair, Link> first = new LinkedHashMap<>();
        for (Sample sample : survey.samples()) {
            Pair pair = sample.pair();
            if (!survey.hosts().get(pair.one()).hasFailed()
                    && !survey.hosts().get(pair.other()).hasFailed()) {
                best.merge(pair, Link.of(sample), Link::and);
                first.merge(pair, Link.of(sample), (earlier, later) -> earlier.works() ? earlier : later);
            }
        }
        links = List.copyOf(best.values());
        survey.hosts().forEach(_ -> byHost.add(new ArrayList<>()));
        for (Link link : links) {
            byHost.get(link.pair().one()).add(link);
            byHost.get(link.pair().other()).add(link);
        }
        // A second look has less traffic beside it. Counting it would raise the bar for links that get no second look.
        first.values().stream()
                .filter(Link::works)
                .collect(Collectors.groupingBy(Link::network))
                .forEach((network, some) -> typical.put(network, typicalOf(some)));
        findCutOff();
        findSlowHosts();
        broken = unexplained()
                .filter(link -> link.isConfirmed() && !link.works())
                .toList();
        slow = unexplained()
                .filter(link -> link.isConfirmed() && link.works())
                .sorted(Comparator.comparingDouble(Link::rate))
                .toList();
        doubtful = unexplained().filter(link -> !link.isConfirmed()).toList();
        cleared = links.stream()
                .filter(link -> link.isConfirmed() && !isBad(link))
                .count();
    }

    private static Typical typicalOf(List<Link> some) {
        return new Typical(
                Quantiles.lowerQuartile(some.stream().mapToDouble(Link::latency)),
                Quantiles.upperQuartile(
                        some.stream().flatMapToDouble(link -> DoubleStream.of(link.forth(), link.back()))));
    }

    /** For a link that works. */
    Typical typicalFor(Link link) {
        return Objects.requireNonNull(typical.get(link.network()));
    }

    /** Of a link that works: how far it is above the limit of slowness, in its rate or else its latency. */
    private double margin(Link link) {
        Typical usual = typicalFor(link);
        return Math.min(
                link.rate() / (HostVerdict.SLOW_SHARE * usual.rate()), SLOW_LATENCY * usual.latency() / link.latency());
    }

    boolean isSlow(Link link) {
        return link.works() && margin(link) < 1;
    }

    private boolean isBad(Link link) {
        return !link.works() || isSlow(link);
    }

    List<Link> linksOf(int host) {
        return byHost.get(host);
    }

    /** What is to be measured again. */
    List<Pair> suspects() {
        return links.stream().filter(this::isBad).map(Link::pair).toList();
    }

    private Stream<Link> unexplained() {
        Set<Link> explained = evidence.values().stream().flatMap(List::stream).collect(Collectors.toSet());
        return links.stream()
                .filter(link -> link.works() ? isSlow(link) && !explained.contains(link) : !link.touches(cutOff));
    }

    /** An island is the hosts that working links join. One is cut off if two trials have failed to reach a larger one. */
    private void findCutOff() {
        List<BitSet> islands = new ArrayList<>();
        BitSet placed = new BitSet();
        for (int host = 0; host < byHost.size(); host = placed.nextClearBit(host)) {
            islands.add(islandOf(host));
            placed.or(islands.getLast());
        }
        islands.sort(Comparator.comparingInt(island -> -island.cardinality()));
        BitSet reached = new BitSet();
        for (BitSet island : islands) {
            Predicate<Link> leadsOut = link -> island.cardinality() == 1 || link.touches(reached);
            int failures = island.stream()
                    .boxed()
                    .flatMap(host -> linksOf(host).stream())
                    .filter(link -> !link.works() && leadsOut.test(link))
                    .mapToInt(Link::trials)
                    .sum();
            (failures > 1 ? cutOff : reached).or(island);
        }
    }

    private BitSet islandOf(int first) {
        BitSet island = new BitSet();
        island.set(first);
        for (ArrayDeque<Integer> shore = new ArrayDeque<>(List.of(first)); !shore.isEmpty(); ) {
            int host = shore.remove();
            for (Link link : linksOf(host)) {
                int partner = link.partnerOf(host);
                if (link.works() && !island.get(partner)) {
                    island.set(partner);
                    shore.add(partner);
                }
            }
        }
        return island;
    }

    /** The host with the worst best link goes first, and its links then count against no other. */
    private void findSlowHosts() {
        double[] best = byHost.stream()
                .mapToDouble(its -> its.stream()
                        .filter(Link::works)
                        .mapToDouble(this::margin)
                        .max()
                        .orElse(0))
                .toArray();
        List<Integer> order = IntStream.range(0, best.length)
                .boxed()
                .sorted(Comparator.comparingDouble(host -> best[host]))
                .toList();
        for (int host : order) {
            List<Link> open = linksOf(host).stream()
                    .filter(link -> link.works() && !link.touches(slowHosts))
                    .toList();
            List<Link> slowOnes = open.stream().filter(this::isSlow).toList();
            if (!slowOnes.isEmpty() && slowOnes.size() >= MOST_LINKS * open.size()) {
                List<Link> alike = alike(slowOnes);
                if (alike.size() > 1 && linksOf(host).stream().anyMatch(link -> link.isConfirmed() && isSlow(link))) {
                    slowHosts.set(host);
                    evidence.put(host, alike);
                }
            }
        }
    }

    /** A host slows all its links alike. One that is far worse than the others has a cause of its own. */
    private List<Link> alike(List<Link> slowOnes) {
        double rate = Quantiles.upperQuartile(slowOnes.stream().mapToDouble(Link::rate));
        double latency = Quantiles.median(slowOnes.stream().mapToDouble(Link::latency));
        return slowOnes.stream()
                .filter(link -> FAR_WORSE * link.rate() >= rate
                        && link.latency()
                                <= FAR_WORSE
                                        * Math.max(latency, typicalFor(link).latency()))
                .toList();
    }

    boolean failsJobs() {
        return !cutOff.isEmpty() || !broken.isEmpty();
    }

    boolean needsCare() {
        return !slowHosts.isEmpty() || !slow.isEmpty() || doubtful.stream().anyMatch(link -> !link.works());
    }
}
