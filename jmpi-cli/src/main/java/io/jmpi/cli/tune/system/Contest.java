package io.jmpi.cli.tune.system;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Finds the algorithms that beat the defaults. The best of many noisy timings flatters itself, so those only name a
 * challenger for each probe, which must then win in fresh jobs that alternate with the defaults.
 */
public final class Contest {
    /** By chance alone, all of five runs beat all of five others once in 252 times. */
    public static final int ROUNDS = 5;

    private static final double LEAST_GAIN = 0.05;

    /** Runs one job. */
    public interface Timer {
        /**
         * Returns the seconds of those probes that it had the time for.
         *
         * @param algorithms of each probe to time; auto for the default
         * @param jobsLeft with this one
         */
        Map<Probe, Double> time(Map<Probe, String> algorithms, int jobsLeft) throws IOException;
    }

    /** The times are medians of the alternating jobs. */
    public record Win(Probe probe, String algorithm, double seconds, double defaultSeconds) {}

    /** The wins, and how many probes lack some timing. */
    public record Result(List<Win> wins, int undecided) {}

    private final List<Probe> probes;
    private final Timer timer;
    private final Map<Probe, List<String>> algorithms = new HashMap<>();
    private final List<Probe> undecided = new ArrayList<>();

    public Contest(List<Probe> probes, Timer timer) {
        this.probes = probes;
        this.timer = timer;
        probes.forEach(probe -> algorithms.put(probe, probe.algorithms()));
    }

    /** The most jobs that it runs. */
    public int jobs() {
        return 1 + mostAlgorithms() + 2 * ROUNDS;
    }

    public Result run() throws IOException {
        List<Win> wins = confirm(challengers());
        return new Result(wins, (int) undecided.stream().distinct().count());
    }

    private int mostAlgorithms() {
        return algorithms.values().stream().mapToInt(List::size).max().orElse(0);
    }

    /** One job times the nth algorithm of every collective. */
    private Map<Probe, String> challengers() throws IOException {
        Map<Probe, Double> toBeat = new HashMap<>(time(defaults(probes), jobs()));
        toBeat.replaceAll((_, seconds) -> seconds * (1 - LEAST_GAIN));
        Map<Probe, String> fastest = new HashMap<>();
        for (int n = 0; n < mostAlgorithms(); n++) {
            Map<Probe, String> tried = new LinkedHashMap<>();
            for (Probe probe : probes) {
                List<String> names = algorithms.getOrDefault(probe, List.of());
                if (n < names.size() && toBeat.containsKey(probe)) {
                    tried.put(probe, names.get(n));
                }
            }
            Map<Probe, Double> times = time(tried, jobs() - 1 - n);
            tried.forEach((probe, name) -> {
                Double seconds = times.get(probe);
                if (seconds != null && seconds < toBeat.getOrDefault(probe, 0.0)) {
                    toBeat.put(probe, seconds);
                    fastest.put(probe, name);
                }
            });
        }
        Map<Probe, String> ordered = new LinkedHashMap<>();
        for (Probe probe : probes) {
            String name = fastest.get(probe);
            if (name != null) {
                ordered.put(probe, name);
            }
        }
        return ordered;
    }

    private List<Win> confirm(Map<Probe, String> challengers) throws IOException {
        Map<Probe, String> defaults = defaults(List.copyOf(challengers.keySet()));
        List<Map<Probe, Double>> own = new ArrayList<>();
        List<Map<Probe, Double>> usual = new ArrayList<>();
        for (int round = ROUNDS; round > 0; round--) {
            usual.add(time(defaults, 2 * round));
            own.add(time(challengers, 2 * round - 1));
        }
        List<Win> wins = new ArrayList<>();
        challengers.forEach((probe, name) -> {
            List<Double> mine = sorted(own, probe);
            List<Double> theirs = sorted(usual, probe);
            if (mine.size() == ROUNDS
                    && theirs.size() == ROUNDS
                    && mine.getLast() < theirs.getFirst()
                    && mine.get(ROUNDS / 2) < theirs.get(ROUNDS / 2) * (1 - LEAST_GAIN)) {
                wins.add(new Win(probe, name, mine.get(ROUNDS / 2), theirs.get(ROUNDS / 2)));
            }
        });
        return wins;
    }

    private Map<Probe, Double> time(Map<Probe, String> tried, int jobsLeft) throws IOException {
        Map<Probe, Double> times = tried.isEmpty() ? Map.of() : timer.time(tried, jobsLeft);
        tried.keySet().stream().filter(probe -> !times.containsKey(probe)).forEach(undecided::add);
        return times;
    }

    private static Map<Probe, String> defaults(List<Probe> probes) {
        Map<Probe, String> defaults = new LinkedHashMap<>();
        probes.forEach(probe -> defaults.put(probe, "auto"));
        return defaults;
    }

    private static List<Double> sorted(List<Map<Probe, Double>> jobs, Probe probe) {
        List<Double> times = new ArrayList<>();
        for (Map<Probe, Double> job : jobs) {
            if (job.containsKey(probe)) {
                times.add(job.get(probe));
            }
        }
        Collections.sort(times);
        return times;
    }
}
