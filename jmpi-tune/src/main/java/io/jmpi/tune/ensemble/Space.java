package io.jmpi.tune.ensemble;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.random.RandomGenerator;

/** The parameters of a search. One with a condition comes after the one on which it depends. */
public final class Space {
    private final List<Parameter> parameters;
    private final Map<String, Integer> indices = new HashMap<>();

    public Space(List<Parameter> parameters) {
        this.parameters = List.copyOf(parameters);
        for (Parameter parameter : parameters) {
            Parameter.Condition condition = parameter.condition();
            if (condition != null) check(parameter.name(), condition);
            if (indices.put(parameter.name(), indices.size()) != null) {
                throw new IllegalArgumentException("there are two parameters named " + parameter.name());
            }
        }
    }

    public List<Parameter> parameters() {
        return parameters;
    }

    public Parameter parameter(String name) {
        return parameters.get(indexOf(name));
    }

    public Configuration defaults() {
        return complete(new Configuration(Map.of()));
    }

    /**
     * Gives missing parameters their defaults, drops inactive ones and makes permutations canonical.
     *
     * @throws IllegalArgumentException if a name or a value is not of this space
     */
    public Configuration complete(Configuration partial) {
        return configuration(point(partial));
    }

    /** Draws each parameter uniformly. */
    public Configuration random(RandomGenerator random) {
        return configuration(randomPoint(random));
    }

    int dimensions() {
        return parameters.size();
    }

    Parameter parameter(int index) {
        return parameters.get(index);
    }

    Point randomPoint(RandomGenerator random) {
        int[][] genes = new int[dimensions()][];
        for (int i = 0; i < genes.length; i++) {
            Parameter parameter = parameter(i);
            genes[i] = parameter.kind() == Parameter.Kind.PERMUTATION
                    ? Orders.shuffled(parameter.defaultGene(), random)
                    : new int[] {random.nextInt(parameter.size())};
        }
        return point(genes);
    }

    /** Inactive parameters get their defaults, and permutations their canonical form. */
    Point point(int[][] genes) {
        int[][] settled = new int[genes.length][];
        boolean[] active = new boolean[genes.length];
        for (int i = 0; i < genes.length; i++) {
            Parameter parameter = parameter(i);
            Parameter.Condition condition = parameter.condition();
            if (condition == null) {
                active[i] = true;
            } else {
                int other = indexOf(condition.parameter());
                active[i] = active[other]
                        && condition.values().contains(parameter(other).text(settled[other]));
            }
            settled[i] = active[i] ? parameter.canonical(genes[i]) : parameter.defaultGene();
        }
        return new Point(settled, active);
    }

    Point point(Configuration configuration) {
        int[][] genes = new int[dimensions()][];
        for (int i = 0; i < genes.length; i++) genes[i] = parameter(i).defaultGene();
        configuration
                .values()
                .forEach((name, text) -> genes[indexOf(name)] = parameter(name).gene(text));
        return point(genes);
    }

    Configuration configuration(Point point) {
        Map<String, String> values = new LinkedHashMap<>();
        for (int i = 0; i < dimensions(); i++) {
            if (point.active(i)) values.put(parameter(i).name(), parameter(i).text(point.gene(i)));
        }
        return new Configuration(values);
    }

    private int indexOf(String name) {
        Integer index = indices.get(name);
        if (index == null) throw new IllegalArgumentException("there is no parameter named " + name);
        return index;
    }

    private void check(String name, Parameter.Condition condition) {
        String other = condition.parameter();
        if (!indices.containsKey(other)) {
            throw new IllegalArgumentException(name + " depends on " + other + ", which must come before it");
        }
        for (String value : condition.values()) {
            if (!parameter(other).values().contains(value)) {
                throw new IllegalArgumentException(
                        name + " depends on a value '" + value + "' that " + other + " lacks");
            }
        }
    }
}
