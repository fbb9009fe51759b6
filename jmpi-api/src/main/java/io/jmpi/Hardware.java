package io.jmpi;

/** A part of a host that several ranks may share, for {@link Comm#splitBy}. */
public enum Hardware {
    /** A set of processors with the memory that is nearest to them. */
    NUMA_NODE,
    /** The last cache before memory: level 3, or level 2 where there is no third. */
    CACHE
}
