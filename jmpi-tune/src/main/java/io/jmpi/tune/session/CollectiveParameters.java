package io.jmpi.tune.session;

import io.jmpi.collectives.Catalogue;
import io.jmpi.collectives.Tuning;
import io.jmpi.core.schedule.Collective;
import io.jmpi.profile.TunedProfile.Verdict;
import io.jmpi.tune.ensemble.Parameter;
import io.jmpi.tune.trace.Summary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The parameters of the collectives on which a traced run spent its time, named as the lines of a profile. */
public final class CollectiveParameters {
    private static final String PREFIX = "jmpi.collective.";
    private static final String AUTO = "auto";
    private static final double LEAST_SHARE = 0.02;
    private static final int MOST_RULES = 8;
    private static final long SMALLEST_PIECE = 8 << 10;

    private record Rule(Collective collective, String name) {}

    private CollectiveParameters() {}

    /**
     * After a run that has raced the algorithms itself: a choice between each new winner and the default, and a search of only
     * those calls that had no race.
     */
    public static List<Parameter> besideRaces(Summary summary, Set<String> fixed, List<Verdict> verdicts) {
        List<Parameter> parameters = new ArrayList<>();
        for (Verdict verdict : verdicts) {
            if (!verdict.isDefault()
                    && !fixed.contains(verdict.key().substring(0, verdict.key().indexOf('[')))) {
                parameters.add(Parameter.choice(verdict.key(), List.of(AUTO, verdict.algorithm()), AUTO));
            }
        }
        List<Summary.CollectiveUse> others = summary.collectives().stream()
                .filter(use -> verdicts.stream().noneMatch(verdict -> covers(verdict, use)))
                .toList();
        parameters.addAll(of(summary, others, fixed, use -> use.collective() == Collective.BCAST));
        return parameters;
    }

    private static boolean covers(Verdict verdict, Summary.CollectiveUse use) {
        boolean hasNoSize = EnumSet.of(Collective.GATHERV, Collective.SCATTERV, Collective.ALLTOALLV)
                .contains(use.collective());
        String sizes = "(\\d+\\.\\.)?" + (hasNoSize ? 0 : use.sizeClass());
        return verdict.key()
                .matches(Pattern.quote(PREFIX + use.collective().label()) + "\\[" + sizes + "\\]\\[ranks "
                        + use.commSize() + "\\].*");
    }

    /** It leaves out the settings in {@code fixed}, which the user has set. Stored journals depend on this space. */
    public static List<Parameter> of(Summary summary, Set<String> fixed) {
        return of(summary, summary.collectives(), fixed, _ -> true);
    }

    private static List<Parameter> of(
            Summary summary,
            List<Summary.CollectiveUse> uses,
            Set<String> fixed,
            Predicate<Summary.CollectiveUse> hasPieces) {
        Map<Rule, Long> nanos = new LinkedHashMap<>();
        for (Summary.CollectiveUse use : uses) {
            if (use.commSize() > 1) {
                nanos.merge(rule(use), use.nanos(), Long::sum);
            }
        }
        long total = summary.ranks().stream().mapToLong(Summary.RankTime::nanos).sum();
        List<Rule> rules = nanos.entrySet().stream()
                .filter(entry -> entry.getValue() >= LEAST_SHARE * total)
                .sorted(Map.Entry.<Rule, Long>comparingByValue().reversed())
                .map(Map.Entry::getKey)
                .limit(MOST_RULES)
                .toList();
        List<Parameter> parameters = new ArrayList<>();
        boolean hasTree = false;
        for (Rule rule : rules) {
            List<String> algorithms = new ArrayList<>(Catalogue.names(rule.collective()));
            hasTree |= algorithms.stream().anyMatch(name -> name.contains("nomial") && !name.contains("binomial"));
            if (algorithms.size() > 1
                    && !fixed.contains(PREFIX + rule.collective().label())) {
                algorithms.addFirst(AUTO);
                parameters.add(Parameter.choice(rule.name(), algorithms, AUTO));
            }
        }
        long largest = uses.stream()
                .filter(hasPieces)
                .filter(use -> rules.contains(rule(use)))
                .mapToLong(Summary.CollectiveUse::sizeClass)
                .max()
                .orElse(0);
        if (largest > SMALLEST_PIECE && !fixed.contains(PREFIX + "piece")) {
            List<String> pieces = new ArrayList<>(List.of(AUTO));
            for (long piece = SMALLEST_PIECE; piece <= Math.min(largest, 2 << 20); piece *= 4) {
                pieces.add(size(piece));
            }
            parameters.add(Parameter.ordered(PREFIX + "piece", pieces, AUTO));
        }
        if (hasTree && summary.ranks().size() > 2 && !fixed.contains(PREFIX + "radix")) {
            parameters.add(Parameter.doubling(
                    PREFIX + "radix", 2, Math.min(16, summary.ranks().size()), Tuning.DEFAULT.radix()));
        }
        return parameters;
    }

    /** Whether a line of {@link Narrowing#describe} lists an operation's algorithms. */
    static boolean isAlgorithms(String line) {
        return Arrays.stream(Collective.values())
                .map(collective -> PREFIX + collective.label())
                .anyMatch(name -> line.startsWith(name + " ") || line.startsWith(name + "["));
    }

    /** Whether one such line equals another, or differs only by more algorithms. */
    static boolean covers(String later, String earlier) {
        return later.equals(earlier) || (isAlgorithms(earlier) && words(later).containsAll(words(earlier)));
    }

    private static List<String> words(String line) {
        return List.of(line.split(" = |, "));
    }

    /** The ranks of an uneven collective do not agree on a size, so it gets one rule for all sizes. */
    private static Rule rule(Summary.CollectiveUse use) {
        String label = use.collective().label();
        long most = use.sizeClass();
        boolean hasSize = !label.endsWith("v") && !label.endsWith("w") && use.collective() != Collective.BARRIER;
        String sizes = "[" + (most == 0 ? 0 : most / 2 + 1) + ".." + size(most) + "]";
        return new Rule(use.collective(), PREFIX + label + (hasSize ? sizes : ""));
    }

    /** A power of two as settings write it. */
    public static String size(long bytes) {
        return bytes >= 1 << 20 ? (bytes >> 20) + "m" : bytes >= 1 << 10 ? (bytes >> 10) + "k" : Long.toString(bytes);
    }
}
