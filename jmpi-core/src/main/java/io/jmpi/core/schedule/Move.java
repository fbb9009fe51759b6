package io.jmpi.core.schedule;

/**
 * One instruction of {@link Rounds}. A copy or reduction takes {@code count} elements in each piece, but stops {@code reach}
 * elements after the start of its first.
 */
public sealed interface Move {
    /** Begins this rank's post for the next round. It waits until all ranks have read what stood in its place. */
    record Open() implements Move {}

    /** Goes on to the next round, and publishes the draft if one is open. No earlier post may be read any more. */
    record Advance() implements Move {}

    /** Waits for a rank's post of the present round. */
    record Await(int peer) implements Move {}

    record Copy(Place from, Place into, long count, long reach) implements Move {}

    /** {@code into = left op right}. {@code into} is the same memory as an operand or disjoint from it. */
    record Reduce(Place left, Place right, Place into, long count, long reach) implements Move {}

    /** In the first piece: writes the length of a block into eight bytes of the draft. */
    record Declare(Place into, long length) implements Move {}

    /** In the first piece: fails the call unless a post declares this length. */
    record Expect(Place from, long length) implements Move {}
}
