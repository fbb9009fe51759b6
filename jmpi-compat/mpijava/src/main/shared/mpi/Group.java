package mpi;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An ordered set of the job's processes. */
public class Group implements Freeable {
    /** The {@link #code} of a group with no members. */
    public static final int EMPTY = 3;

    /** {@link #EMPTY} if the group has no members, and else 0. */
    public int code;

    final io.jmpi.Group members;

    Group(io.jmpi.Group members) {
        this.members = members;
        code = members.size() == 0 ? EMPTY : 0;
    }

    static io.jmpi.Group membersOf(@Nullable Group group) {
        return Errors.required(group, "group").members;
    }

    /** The number of members. */
    public int Size() throws MPIException {
        return members.size();
    }

    /** The caller's rank, or {@link MPI#UNDEFINED}. */
    public int Rank() throws MPIException {
        return Codes.oldRank(members.rank());
    }

    /** The ranks in the second group of these members of the first, or {@link MPI#UNDEFINED}. */
    public static int[] Translate_ranks(Group from, int[] ranks, Group to) throws MPIException {
        return Errors.get(() -> Arrays.stream(ranks)
                .map(rank -> Codes.oldRank(membersOf(from).translate(Codes.dest(rank), membersOf(to))))
                .toArray());
    }

    /** {@link MPI#IDENT}, {@link MPI#SIMILAR} or {@link MPI#UNEQUAL}. */
    public static int Compare(Group first, Group second) throws MPIException {
        return Codes.of(membersOf(first).compare(membersOf(second)));
    }

    /** The first group's members, and then those that only the second has. */
    public static Group Union(Group first, Group second) throws MPIException {
        return new Group(membersOf(first).union(membersOf(second)));
    }

    /** The members of both, in the first group's order. */
    public static Group Intersection(Group first, Group second) throws MPIException {
        return new Group(membersOf(first).intersection(membersOf(second)));
    }

    /** The members that only the first group has. */
    public static Group Difference(Group first, Group second) throws MPIException {
        return new Group(membersOf(first).difference(membersOf(second)));
    }

    /** The members with these ranks, in the order given. */
    public Group Incl(int[] ranks) throws MPIException {
        return Errors.get(() -> new Group(members.include(ranks)));
    }

    /** All members but those with these ranks. */
    public Group Excl(int[] ranks) throws MPIException {
        return Errors.get(() -> new Group(members.exclude(ranks)));
    }

    /** As {@link #Incl}, from triples of first rank, last rank and stride. */
    public Group Range_incl(int[][] ranges) throws MPIException {
        return Errors.get(() -> new Group(members.includeRanges(ranges(ranges))));
    }

    /** As {@link #Excl}, from triples of first rank, last rank and stride. */
    public Group Range_excl(int[][] ranges) throws MPIException {
        return Errors.get(() -> new Group(members.excludeRanges(ranges(ranges))));
    }

    /** There is nothing to release. */
    @Override
    public void free() {}

    /** As {@link #free()}. */
    public void Free() {}

    /** As {@link #free()}. */
    @Override
    @SuppressWarnings({"removal", "Finalize"}) // programs call it; the JVM ignores an empty one
    public void finalize() throws MPIException {}

    private static io.jmpi.Group.Range[] ranges(int[][] triples) {
        io.jmpi.Group.Range[] ranges = new io.jmpi.Group.Range[triples.length];
        for (int i = 0; i < ranges.length; i++) {
            int[] triple = Region.first(3, triples[i], "numbers in a range");
            ranges[i] = new io.jmpi.Group.Range(triple[0], triple[1], triple[2]);
        }
        return ranges;
    }
}
