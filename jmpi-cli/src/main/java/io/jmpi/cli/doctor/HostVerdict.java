package io.jmpi.cli.doctor;

import io.jmpi.cli.doctor.Facts.Limits;
import io.jmpi.cli.doctor.Survey.Host;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The judgement of the hosts themselves. Each list of groups has the largest first.
 *
 * @param providers of the hosts that have not failed
 * @param rows by label
 */
record HostVerdict(
        List<Group> failures,
        List<Group> providers,
        List<Group> advice,
        Map<String, List<Group>> rows,
        @Nullable Pace processor,
        @Nullable Pace memory) {
    /** What has less than this share of the typical speed is slow. It catches half the width or half the clock. */
    static final double SLOW_SHARE = 0.6;

    /** Beside one for each peer. */
    private static final int FILES_OF_A_RANK = 100;

    private static final int THREADS_OF_A_RANK = 30;

    private static final Pattern ADDRESS =
            Pattern.compile(" \\((?:[0-9]+(?:\\.[0-9]+){3}|[0-9a-f]*(?::[0-9a-f]*){2,7}(?:%[\\w.]+)?)\\)");
    private static final Pattern JOB_FILE = Pattern.compile("\\bjmpi-[0-9a-z]{8,}-[0-9-]+");
    private static final Pattern TRIAL_RANK = Pattern.compile("\\brank [01]\\b");

    /** The hosts of which one thing can be said. */
    record Group(String text, BitSet hosts) {}

    /**
     * One kind of speed.
     *
     * @param best of each host's measurements; 0 for a host that has none
     * @param slow in two measurements
     * @param doubtful slow in the only one
     */
    record Pace(double typical, List<Double> best, BitSet slow, BitSet doubtful) {}

    static HostVerdict of(List<Host> hosts) {
        long cores = hosts.stream()
                .map(host -> host.facts().limits())
                .filter(Objects::nonNull)
                .mapToLong(Limits::cores)
                .sum();
        Map<String, List<Group>> rows = new LinkedHashMap<>();
        hosts.stream()
                .sorted(Comparator.comparing(Host::hasFailed))
                .flatMap(host -> host.facts().rows().stream())
                .forEach(row -> rows.computeIfAbsent(row.label(), label -> groups(hosts, host -> row(host, label))));
        return new HostVerdict(
                // What follows a first failure tells of its effects.
                groups(hosts, host -> host.facts().failures().stream().limit(1)),
                groups(
                        hosts,
                        host -> Stream.ofNullable(
                                host.hasFailed() ? null : host.facts().provider())),
                groups(hosts, host -> Stream.concat(host.facts().advice().stream(), lowLimits(host.facts(), cores))),
                rows,
                pace(hosts, Speed::steps),
                pace(hosts, Speed::copiedBytes));
    }

    private static Stream<String> row(Host host, String label) {
        return host.facts().rows().stream()
                .filter(row -> row.label().equals(label))
                .map(Facts.Row::comparable);
    }

    private static List<Group> groups(List<Host> hosts, Function<Host, Stream<String>> texts) {
        Map<String, BitSet> groups = new LinkedHashMap<>();
        for (int number = 0; number < hosts.size(); number++) {
            Host host = hosts.get(number);
            for (String text : texts.apply(host).toList()) {
                groups.computeIfAbsent(impersonal(text, host.name()), _ -> new BitSet())
                        .set(number);
            }
        }
        return groups.entrySet().stream()
                .map(group -> new Group(group.getKey(), group.getValue()))
                .sorted(Comparator.comparingInt(group -> -group.hosts().cardinality()))
                .toList();
    }

    /** Without the host's name and addresses, and the marks of its trial job, so that like hosts have one text. */
    private static String impersonal(String text, String host) {
        String plain = ADDRESS.matcher(text).replaceAll("");
        plain = TRIAL_RANK.matcher(JOB_FILE.matcher(plain).replaceAll("jmpi-*")).replaceAll("a rank");
        return plain.replace(" " + host + " ", " the host ");
    }

    /** Against a job with a rank on each core of the allocation. */
    private static Stream<String> lowLimits(Facts facts, long cores) {
        Limits limits = facts.limits();
        String provider = facts.provider();
        List<String> advice = new ArrayList<>();
        if (limits == null) {
            return advice.stream();
        }
        boolean onSockets =
                provider != null && provider.toLowerCase(Locale.ROOT).matches(".*(tcp|sockets).*");
        long files = FILES_OF_A_RANK + (onSockets ? cores : 0);
        if (limits.openFiles() < files) {
            advice.add("A process may open " + Figures.count(limits.openFiles(), "file") + ", but with a rank on each"
                    + " core it may need " + Figures.exact(files) + (onSockets ? ": TCP takes one for each peer" : "")
                    + ". Raise the hard limit of `ulimit -n`: nofile in /etc/security/limits.conf, or LimitNOFILE for"
                    + " slurmd.");
        }
        long threads = (long) THREADS_OF_A_RANK * limits.cores();
        if (limits.processes() < threads) {
            advice.add("A user may have " + Figures.count(limits.processes(), "thread") + ", but a rank on each core"
                    + " takes about " + Figures.exact(threads) + ". Raise `ulimit -u`: nproc in"
                    + " /etc/security/limits.conf. Slurm passes on the limit of the shell that submits the job.");
        }
        return advice.stream();
    }

    /** Null if no host was measured. */
    private static @Nullable Pace pace(List<Host> hosts, ToDoubleFunction<Speed> kind) {
        List<Double> best = hosts.stream()
                .map(host -> host.speeds().stream().mapToDouble(kind).max().orElse(0))
                .toList();
        if (best.stream().allMatch(speed -> speed == 0)) {
            return null;
        }
        double typical =
                Quantiles.median(best.stream().mapToDouble(speed -> speed).filter(speed -> speed > 0));
        Pace pace = new Pace(typical, best, new BitSet(), new BitSet());
        for (int host = 0; host < hosts.size(); host++) {
            int times = hosts.get(host).speeds().size();
            if (times > 0 && best.get(host) < SLOW_SHARE * typical) {
                (times > 1 ? pace.slow() : pace.doubtful()).set(host);
            }
        }
        return pace;
    }

    /** The hosts whose speed is to be measured again. */
    BitSet doubtful() {
        BitSet hosts = new BitSet();
        paces().forEach(pace -> hosts.or(pace.doubtful()));
        return hosts;
    }

    boolean failsJobs() {
        return !failures.isEmpty() || providers.size() > 1;
    }

    boolean needsCare() {
        return !advice.isEmpty() || paces().anyMatch(pace -> !pace.slow().isEmpty());
    }

    private Stream<Pace> paces() {
        return Stream.concat(Stream.ofNullable(processor), Stream.ofNullable(memory));
    }
}
