package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.Group.Range;
import io.jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/** An ordered set of processes. */
public final class Group implements Freeable {
    private io.jmpi.@Nullable Group group;

    Group(io.jmpi.Group group) {
        this.group = group;
    }

    io.jmpi.Group group() {
        if (group == null) {
            throw new MpiException(ErrorClass.GROUP, "the group has been freed");
        }
        return group;
    }

    /** The number of members. */
    public int getSize() throws MPIException {
        return Guard.get(() -> group().size());
    }

    /** The caller's rank, or {@link MPI#UNDEFINED} if it is no member. */
    public int getRank() throws MPIException {
        return Guard.get(() -> group().rank());
    }

    /** Makes this group null. {@link MPI#GROUP_EMPTY} stays as it is. */
    @Override
    @SuppressWarnings("ReferenceEquality") // the constant itself
    public void free() throws MPIException {
        Guard.run(this::group);
        if (this != MPI.GROUP_EMPTY) {
            group = null;
        }
    }

    /** Whether it has been freed. */
    public boolean isNull() {
        return group == null;
    }

    /** The ranks in the second group of members of the first: {@link MPI#UNDEFINED} for those that it lacks. */
    public static int[] translateRanks(Group group1, int[] ranks1, Group group2) throws MPIException {
        return Guard.get(() -> group1.group().translate(ranks1, group2.group()));
    }

    /** {@link MPI#IDENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int compare(Group group1, Group group2) throws MPIException {
        return switch (Guard.get(() -> group1.group().compare(group2.group()))) {
            case IDENTICAL, CONGRUENT -> MPI.IDENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }

    /** The members of the first group, and then those that only the second has. */
    public static Group union(Group group1, Group group2) throws MPIException {
        return Guard.get(() -> new Group(group1.group().union(group2.group())));
    }

    /** The members of the first group that the second has too. */
    public static Group intersection(Group group1, Group group2) throws MPIException {
        return Guard.get(() -> new Group(group1.group().intersection(group2.group())));
    }

    /** The members of the first group that the second lacks. */
    public static Group difference(Group group1, Group group2) throws MPIException {
        return Guard.get(() -> new Group(group1.group().difference(group2.group())));
    }

    /** The members with these ranks, in the order given. */
    public Group incl(int[] ranks) throws MPIException {
        return Guard.get(() -> new Group(group().include(ranks)));
    }

    /** All members but those with these ranks. */
    public Group excl(int[] ranks) throws MPIException {
        return Guard.get(() -> new Group(group().exclude(ranks)));
    }

    /** As {@link #incl}, for triples of first rank, last rank and stride. */
    public Group rangeIncl(int[][] ranges) throws MPIException {
        return Guard.get(() -> new Group(group().includeRanges(ranges(ranges))));
    }

    /** As {@link #excl}, for triples of first rank, last rank and stride. */
    public Group rangeExcl(int[][] ranges) throws MPIException {
        return Guard.get(() -> new Group(group().excludeRanges(ranges(ranges))));
    }

    private static Range[] ranges(int[][] triples) {
        Range[] ranges = new Range[triples.length];
        for (int i = 0; i < ranges.length; i++) {
            int[] triple = triples[i];
            if (triple.length < 3) {
                throw new MpiException(ErrorClass.ARG, "range " + i + " needs a first rank, a last rank and a stride");
            }
            ranges[i] = new Range(triple[0], triple[1], triple[2]);
        }
        return ranges;
    }
}
