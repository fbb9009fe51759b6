package io.jmpi.core.profile;

import java.util.Map;

/**
 * What a tuned job has found for one class of calls.
 *
 * @param key of its rule in a profile, whose value is {@code algorithm}
 * @param calls how many the class had had by then
 * @param isFinal false if the job ended before the trials did
 * @param nanos the time of a call with each algorithm that was tried, the default first; empty if too few were timed
 */
public record Finding(String key, String algorithm, long calls, boolean isFinal, Map<String, Long> nanos) {}
