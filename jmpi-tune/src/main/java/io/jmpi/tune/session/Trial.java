package io.jmpi.tune.session;

import java.util.Map;

/**
 * One run, as the journal keeps it.
 *
 * @param number from 1, in the order of running
 * @param technique what proposed it, in the search; else empty
 * @param changes the values that differ from the defaults
 * @param spentSeconds how much of the budget was used at its end
 */
public record Trial(
        int number, Phase phase, String technique, Map<String, String> changes, Outcome outcome, double spentSeconds) {
    /** The names are stored in journals. */
    public enum Phase {
        DEFAULTS,
        SEARCH,
        TAKE_BACK,
        CONFIRM
    }
}
