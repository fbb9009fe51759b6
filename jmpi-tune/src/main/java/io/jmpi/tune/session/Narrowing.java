package io.jmpi.tune.session;

import io.jmpi.core.settings.Suggestions;
import io.jmpi.tune.ensemble.Configuration;
import io.jmpi.tune.ensemble.Parameter;
import io.jmpi.tune.ensemble.Space;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The user's changes to a space. In a name, {@code *} stands for any text, and an operation includes its size rules.
 *
 * @param only the parameters to keep; empty for all
 * @param skip those to leave at their defaults
 * @param varied parameters that join the space or replace one of it, whatever {@code only} says
 */
public record Narrowing(List<String> only, List<String> skip, List<Parameter> varied) {
    /** The names in {@code only} and {@code skip} that match nothing, each as a sentence. */
    public List<String> unmatched(Space space) {
        List<String> names = new ArrayList<>();
        space.parameters().forEach(parameter -> names.add(parameter.name()));
        varied.forEach(parameter -> names.add(parameter.name()));
        List<String> patterns = new ArrayList<>(only);
        patterns.addAll(skip);
        return patterns.stream()
                .filter(pattern -> names.stream().noneMatch(name -> matches(pattern, name)))
                .map(pattern -> pattern + " is not in the space." + Suggestions.didYouMean(pattern, names))
                .toList();
    }

    public TuningProblem apply(TuningProblem problem) {
        Map<String, Parameter> parameters = new LinkedHashMap<>();
        Map<String, Parameter> added = new LinkedHashMap<>();
        varied.forEach(parameter -> added.put(parameter.name(), parameter));
        for (Parameter original : problem.space().parameters()) {
            Parameter replacement = added.remove(original.name());
            Parameter parameter = replacement != null ? replacement : isWanted(original) ? original : fixed(original);
            Parameter.Condition condition = original.condition();
            if (condition == null) {
                parameters.put(parameter.name(), parameter);
                continue;
            }
            Parameter other = parameters.get(condition.parameter());
            String[] values = condition.values().stream()
                    .filter(value -> other != null && other.values().contains(value))
                    .toArray(String[]::new);
            if (values.length > 0) {
                parameters.put(parameter.name(), parameter.onlyWhen(condition.parameter(), values));
            } else if (replacement != null) {
                throw new IllegalArgumentException(original.name() + " has no effect unless " + condition.parameter()
                        + " can be " + String.join(" or ", condition.values()));
            }
        }
        parameters.putAll(added);
        List<Configuration> seeds = new ArrayList<>();
        for (Configuration seed : problem.seeds()) {
            Map<String, String> values = new LinkedHashMap<>(seed.values());
            values.entrySet().removeIf(entry -> {
                Parameter parameter = parameters.get(entry.getKey());
                return parameter == null
                        || (parameter.kind() != Parameter.Kind.PERMUTATION
                                && !parameter.values().contains(entry.getValue()));
            });
            seeds.add(new Configuration(values));
        }
        return new TuningProblem(new Space(List.copyOf(parameters.values())), seeds, problem.objective());
    }

    /** Those with more than one value. */
    public static List<Parameter> searched(Space space) {
        return space.parameters().stream()
                .filter(parameter -> parameter.values().size() != 1)
                .toList();
    }

    /** A line for each parameter that is searched. */
    public static String describe(Space space) {
        return searched(space).stream().map(Narrowing::describe).collect(Collectors.joining("\n"));
    }

    private static String describe(Parameter parameter) {
        String values = parameter.kind() == Parameter.Kind.PERMUTATION
                ? "any order of " + parameter.defaultValue().split(",", -1).length + " places"
                : parameter.values().stream()
                        .map(value -> value.equals(parameter.defaultValue()) ? "[" + value + "]" : value)
                        .collect(Collectors.joining(", "));
        Parameter.Condition condition = parameter.condition();
        return parameter.name() + " = " + values
                + (condition == null
                        ? ""
                        : " (if " + condition.parameter() + " is " + String.join(" or ", condition.values()) + ")");
    }

    public boolean isWanted(Parameter parameter) {
        String name = parameter.name();
        return (only.isEmpty() || only.stream().anyMatch(pattern -> matches(pattern, name)))
                && skip.stream().noneMatch(pattern -> matches(pattern, name));
    }

    /** It stays in the space, since conditions and the objective may ask for it. */
    private static Parameter fixed(Parameter parameter) {
        return Parameter.choice(parameter.name(), List.of(parameter.defaultValue()), parameter.defaultValue());
    }

    private static boolean matches(String pattern, String name) {
        String regex = Arrays.stream(pattern.strip().split("\\*+", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*"));
        return Pattern.matches("(?i)" + regex + "(\\[.*)?", name);
    }
}
