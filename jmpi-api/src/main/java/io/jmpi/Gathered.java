package io.jmpi;

/**
 * The blocks that a collective brought from all ranks, one after the other in a new array.
 *
 * @param <A> the array's type
 */
public interface Gathered<A> {
    /** All blocks, in rank order. */
    A array();

    /** Where a rank's block starts in the array. */
    int offset(int rank);

    /** The length of a rank's block. */
    int count(int rank);
}
