package io.jmpi;

import io.jmpi.spi.GroupView;

/**
 * An immutable, ordered set of the job's processes, from {@link Comm#group()}. Every operation is local, and there is
 * nothing to free. Groups are equal if they have the same members in the same order.
 */
public sealed interface Group permits GroupView {
    /** The group with no members. */
    Group EMPTY = new GroupView(new int[0], -1);

    /** The ranks {@code first}, {@code first + stride} and so on, as far as {@code last}. The stride may be negative. */
    record Range(int first, int last, int stride) {}

    /** The number of members. */
    int size();

    /** The caller's rank, or {@link Comm#UNDEFINED} if it is no member. */
    int rank();

    /** The members with these distinct ranks, in the order given. */
    Group include(int... ranks);

    /** All members but those with these distinct ranks, in their present order. */
    Group exclude(int... ranks);

    /** As {@link #include}, with the ranks of each range in turn. */
    Group includeRanges(Range... ranges);

    /** As {@link #exclude}, with the ranks of all ranges. */
    Group excludeRanges(Range... ranges);

    /** This group's members, and then those that only the other has. */
    Group union(Group other);

    /** The members that the other has too, in this group's order. */
    Group intersection(Group other);

    /** The members that the other lacks, in this group's order. */
    Group difference(Group other);

    /** A member's rank in the other group, or {@link Comm#UNDEFINED}. {@link Comm#PROC_NULL} stays as it is. */
    int translate(int rank, Group other);

    /** As {@link #translate(int, Group)} for each rank, in a new array. */
    int[] translate(int[] ranks, Group other);

    /** Identical, similar or unequal. */
    Similarity compare(Group other);
}
