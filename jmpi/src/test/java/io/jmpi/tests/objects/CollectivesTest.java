package io.jmpi.tests.objects;

import static io.jmpi.tests.objects.Checks.UNSUPPORTED;
import static io.jmpi.tests.objects.Checks.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.junit.MpiTest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Blocking collectives on objects. */
class CollectivesTest {
    static <T> List<T> each(Comm comm, IntFunction<T> value) {
        return IntStream.range(0, comm.size()).mapToObj(value).toList();
    }

    @MpiTest(ranks = 7)
    void everySizeAndRoot(Comm world) {
        for (int size = 1; size <= world.size(); size++) {
            try (Comm comm = world.split(world.rank() < size ? 0 : 1, 0)) {
                for (int root = 0; root < comm.size(); root++) {
                    checkAll(comm, root, 1);
                }
            }
        }
    }

    @MpiTest(ranks = 3)
    void largeValues(Comm world) {
        checkAll(world, 1, 600_000);
    }

    private static void checkAll(Comm comm, int root, int repeats) {
        int rank = comm.rank();
        IntFunction<String> word = i -> (i + ";").repeat(repeats + i);
        List<String> all = each(comm, word);
        String own = word.apply(rank);
        assertEquals(all.get(root), comm.bcastObject(rank == root ? own : null, root));
        assertEquals(rank == root ? all : List.of(), comm.gatherObjects(own, root));
        assertEquals(all, comm.allgatherObjects(own));
        assertEquals(own, comm.scatterObjects(rank == root ? all : null, root));
        assertEquals(each(comm, from -> all.get(from) + rank), comm.alltoallObjects(each(comm, to -> own + to)));
        assertEquals(rank == root ? String.join("", all) : null, comm.reduceObject(own, String::concat, root));
        assertEquals(String.join("", all), comm.allreduceObject(own, String::concat));
    }

    @MpiTest(ranks = 3)
    void anOperatorMayChangeItsOperands(Comm world) {
        List<Integer> own = new ArrayList<>(List.of(world.rank()));
        List<Integer> all = world.allreduceObject(own, (left, right) -> {
            left.addAll(right);
            return left;
        });
        assertEquals(each(world, rank -> rank), all);
        assertEquals(List.of(world.rank()), own);
    }

    @MpiTest(ranks = 5)
    void aValueThatCannotBeEncodedFailsTheRanksThatDependOnIt(Comm world) {
        int rank = world.rank();
        for (int each = 0; each < world.size(); each++) {
            int bad = each;
            int root = 1;
            Object own = rank == bad ? UNSUPPORTED : "fine";
            String[] words = {"rank " + bad, "StringBuilder"};
            assertFails(ErrorClass.CONVERSION, () -> world.bcastObject(own, bad), words);
            assertFails(ErrorClass.CONVERSION, () -> world.allgatherObjects(own), words);
            assertFails(ErrorClass.CONVERSION, () -> world.allreduceObject(own, (a, _) -> a), words);
            assertFails(
                    ErrorClass.CONVERSION, () -> world.scatterObjects(each(world, i -> i == 2 ? own : ""), bad), words);
            assertFails(ErrorClass.CONVERSION, () -> world.alltoallObjects(each(world, i -> i == 2 ? own : "")), words);
            if (rank == bad || rank == root) {
                assertFails(ErrorClass.CONVERSION, () -> world.gatherObjects(own, root), words);
                assertFails(ErrorClass.CONVERSION, () -> world.reduceObject(own, (a, _) -> a, root), words);
            } else {
                assertEquals(List.of(), world.gatherObjects(own, root));
                assertNull(world.reduceObject(own, (a, _) -> a, root));
            }
        }
        checkAll(world, 0, 1);
    }

    @MpiTest(ranks = 3)
    void badListsAndOperatorsLeaveNoRankWaiting(Comm world) {
        assertFails(ErrorClass.ROOT, () -> world.bcastObject("", 3), "root 3");
        assertFails(ErrorClass.COUNT, () -> world.scatterObjects(List.of("one"), 2), "1 values for 3 ranks");
        assertFails(ErrorClass.COUNT, () -> world.scatterObjects(null, 0), "no list");
        assertFails(ErrorClass.OP, () -> world.allreduceObject(0, (a, b) -> a / b), "ArithmeticException");
        checkAll(world, 0, 1);
    }
}
