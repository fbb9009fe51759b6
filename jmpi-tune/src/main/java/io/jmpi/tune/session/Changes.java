package io.jmpi.tune.session;

import io.jmpi.tune.ensemble.Configuration;
import io.jmpi.tune.ensemble.Space;
import java.util.LinkedHashMap;
import java.util.Map;

/** A configuration as its differences from the defaults, which is how journals and profiles hold it. */
public final class Changes {
    private Changes() {}

    public static Map<String, String> of(Space space, Configuration configuration) {
        Map<String, String> changes = new LinkedHashMap<>(configuration.values());
        changes.entrySet()
                .removeIf(entry ->
                        entry.getValue().equals(space.parameter(entry.getKey()).defaultValue()));
        return changes;
    }

    static Configuration applied(Space space, Map<String, String> changes) {
        return space.complete(new Configuration(changes));
    }
}
