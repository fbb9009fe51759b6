package io.jmpi.tune.ensemble;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

/** Parameters' values as text, by name. One that a {@link Space} made holds just the active parameters, in order. */
public record Configuration(Map<String, String> values) {
    public Configuration {
        values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    public boolean has(String name) {
        return values.containsKey(name);
    }

    public String get(String name) {
        String value = values.get(name);
        if (value == null) throw new IllegalArgumentException("the configuration has no value for " + name);
        return value;
    }

    /** The value of a permutation. */
    public int[] order(String name) {
        return Orders.parse(name, get(name));
    }

    /** A copy with one value changed; {@link Space#complete} then settles which parameters are active. */
    public Configuration with(String name, String value) {
        Map<String, String> changed = new LinkedHashMap<>(values);
        changed.put(name, value);
        return new Configuration(changed);
    }

    public Configuration with(String name, int[] order) {
        return with(name, Orders.text(order));
    }

    @Override
    public String toString() {
        return values.entrySet().stream()
                .map(entry -> entry.getKey() + "=" + entry.getValue())
                .collect(Collectors.joining(" "));
    }
}
