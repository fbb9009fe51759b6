package io.jmpi;

/** How two groups or two communicators compare, from most alike to least. */
public enum Similarity {
    /** Groups with the same members in the same order, or one and the same communicator. */
    IDENTICAL,
    /** Different communicators whose groups are identical. */
    CONGRUENT,
    /** The same members in another order. */
    SIMILAR,
    /** Different members. */
    UNEQUAL
}
