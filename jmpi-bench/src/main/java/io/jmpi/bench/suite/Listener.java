package io.jmpi.bench.suite;

import io.jmpi.bench.result.Measurement;
import java.util.Map;

/** Takes a job's results as they are measured. */
public interface Listener {
    /** Comes once, before any measurement. */
    void described(Map<String, String> system, Map<String, String> settings);

    void measured(Measurement measurement);
}
