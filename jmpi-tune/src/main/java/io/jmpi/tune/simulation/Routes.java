package io.jmpi.tune.simulation;

/** One fixed path for each pair of routers with CPUs. Immutable. */
interface Routes {
    /** The numbers of the channels on the way, in a new array. */
    int[] between(int from, int to);
}
