package io.jmpi.tune.ensemble;

/** A configuration to try, and the name of the technique or seed that gave it. */
public record Proposal(Configuration configuration, String technique) {}
