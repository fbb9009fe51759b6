package io.jmpi.tune.session;

import io.jmpi.tune.ensemble.Configuration;
import io.jmpi.tune.ensemble.Space;
import java.util.List;

/**
 * What to search.
 *
 * @param seeds what to try first, after the space's defaults
 */
public record TuningProblem(Space space, List<Configuration> seeds, Objective objective) {}
