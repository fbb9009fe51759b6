package io.jmpi.tests.comms;

import static io.jmpi.tests.comms.Checks.ranksIn;
import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.Group.Range;
import io.jmpi.Similarity;
import io.jmpi.junit.MpiTest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

class GroupTest {
    @MpiTest(ranks = 5)
    void setOperationsAgreeWithLists(Comm world) {
        Random random = new Random(7);
        for (int trial = 0; trial < 100; trial++) {
            List<Integer> a = someRanks(random);
            List<Integer> b = someRanks(random);
            Group first = world.group().include(ints(a));
            Group second = world.group().include(ints(b));
            List<Integer> union = new ArrayList<>(a);
            union.addAll(b.stream().filter(rank -> !a.contains(rank)).toList());
            assertHolds(world, union, first.union(second));
            assertHolds(world, a, Group.EMPTY.union(first));
            assertHolds(world, a.stream().filter(b::contains).toList(), first.intersection(second));
            assertHolds(world, a.stream().filter(rank -> !b.contains(rank)).toList(), first.difference(second));
            List<Integer> rest =
                    IntStream.range(0, 5).filter(r -> !a.contains(r)).boxed().toList();
            assertHolds(world, rest, world.group().exclude(ints(a)));
            for (int rank = 0; rank < a.size(); rank++) {
                assertEquals(indexOf(b, a.get(rank)), first.translate(rank, second));
            }
            Similarity ifDifferent = a.containsAll(b) && b.containsAll(a) ? Similarity.SIMILAR : Similarity.UNEQUAL;
            assertEquals(a.equals(b) ? Similarity.IDENTICAL : ifDifferent, first.compare(second));
        }
    }

    @MpiTest(ranks = 5)
    void rangesRunInBothDirections(Comm world) {
        Group all = world.group();
        assertHolds(world, List.of(4, 2, 0, 1), all.includeRanges(new Range(4, 0, -2), new Range(1, 2, 2)));
        assertHolds(world, List.of(0, 2, 3), all.excludeRanges(new Range(1, 6, 3)));
        assertEquals(Group.EMPTY, all.excludeRanges(new Range(0, 4, 1)));
        assertEquals(Comm.PROC_NULL, all.translate(Comm.PROC_NULL, Group.EMPTY));
    }

    @MpiTest(ranks = 2)
    void badRanksAreNamed(Comm world) {
        Group all = world.group();
        assertFails(ErrorClass.RANK, "no rank 2", () -> all.include(2));
        assertFails(ErrorClass.RANK, "no rank -1", () -> all.translate(-1, all));
        assertFails(ErrorClass.RANK, "twice", () -> all.exclude(1, 1));
        assertFails(ErrorClass.RANK, "no rank 2", () -> all.includeRanges(new Range(0, Integer.MAX_VALUE, 1)));
        assertFails(ErrorClass.ARG, "stride", () -> all.includeRanges(new Range(0, 1, 0)));
        assertFails(ErrorClass.ARG, "stride", () -> all.includeRanges(new Range(1, 0, 1)));
    }

    private static void assertHolds(Comm world, List<Integer> expected, Group group) {
        assertArrayEquals(ints(expected), ranksIn(world, group));
        assertEquals(indexOf(expected, world.rank()), group.rank());
    }

    private static int indexOf(List<Integer> ranks, int rank) {
        return ranks.contains(rank) ? ranks.indexOf(rank) : Comm.UNDEFINED;
    }

    private static List<Integer> someRanks(Random random) {
        List<Integer> ranks = new ArrayList<>(List.of(0, 1, 2, 3, 4));
        Collections.shuffle(ranks, random);
        return ranks.subList(0, random.nextInt(6));
    }

    private static int[] ints(List<Integer> ranks) {
        return ranks.stream().mapToInt(rank -> rank).toArray();
    }
}
