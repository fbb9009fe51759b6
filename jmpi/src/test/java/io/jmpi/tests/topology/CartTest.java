package io.jmpi.tests.topology;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.jmpi.Buf;
import io.jmpi.CartComm;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.TopologyComm;
import io.jmpi.junit.MpiTest;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.stream.IntStream;

class CartTest {
    private static final int[] DISPLACEMENTS = {0, 1, -1, 2, -7, Integer.MAX_VALUE, Integer.MIN_VALUE};

    @MpiTest(ranks = 6)
    void agreesWithANaiveGrid(Comm world) {
        for (NaiveGrid naive : NaiveGrid.all()) {
            boolean inside = world.rank() < naive.points.size();
            assertEquals(inside ? world.rank() : Comm.UNDEFINED, CartComm.map(world, naive.dims, naive.periodic));
            try (CartComm grid = CartComm.create(world, naive.dims, naive.periodic)) {
                assertEquals(inside, grid != null, naive::toString);
                if (grid != null) {
                    assertEquals(world.rank(), grid.rank());
                    assertSameGrid(naive, grid);
                    try (CartComm twin = grid.dup()) {
                        assertSameGrid(naive, twin);
                    }
                }
            }
        }
    }

    private static void assertSameGrid(NaiveGrid naive, CartComm grid) {
        assertEquals(naive.points.size(), grid.size());
        assertArrayEquals(naive.dims, grid.dims());
        assertArrayEquals(naive.periodic, grid.periodic());
        assertArrayEquals(naive.points.get(grid.rank()), grid.coordinates());
        for (int rank = 0; rank < grid.size(); rank++) {
            int[] point = naive.points.get(rank).clone();
            assertArrayEquals(point, grid.coordinatesOf(rank));
            assertEquals(rank, grid.rankAt(point));
            Arrays.setAll(point, i -> naive.periodic[i] ? point[i] - 3 * naive.dims[i] : point[i]);
            assertEquals(rank, grid.rankAt(point));
        }
        for (int dimension = 0; dimension < naive.dims.length; dimension++) {
            for (int places : DISPLACEMENTS) {
                CartComm.Shift expected = new CartComm.Shift(
                        naive.moved(grid.rank(), dimension, -(long) places),
                        naive.moved(grid.rank(), dimension, places));
                assertEquals(expected, grid.shift(dimension, places), naive::toString);
            }
        }
    }

    @MpiTest(ranks = 6)
    void aSubgridHoldsTheRanksThatAgreeInTheDroppedDimensions(Comm world) {
        int[] dims = {2, 1, 3};
        boolean[] periodic = {true, false, false};
        try (CartComm grid = Objects.requireNonNull(CartComm.create(world, dims, periodic))) {
            int[] own = grid.coordinates();
            for (boolean[] kept : NaiveGrid.choices(3)) {
                int[] keptDimensions =
                        IntStream.range(0, 3).filter(i -> kept[i]).toArray();
                int[] expected = IntStream.range(0, 6)
                        .filter(rank ->
                                IntStream.range(0, 3).allMatch(i -> kept[i] || grid.coordinatesOf(rank)[i] == own[i]))
                        .toArray();
                try (CartComm sub = grid.sub(kept)) {
                    int[] members = new int[sub.size()];
                    sub.allgather(Buf.of(new int[] {grid.rank()}), Buf.of(members));
                    assertArrayEquals(expected, members);
                    assertEquals(keptDimensions.length, sub.dims().length);
                    for (int i = 0; i < keptDimensions.length; i++) {
                        assertEquals(dims[keptDimensions[i]], sub.dims()[i]);
                        assertEquals(periodic[keptDimensions[i]], sub.periodic()[i]);
                        assertEquals(own[keptDimensions[i]], sub.coordinates()[i]);
                    }
                }
            }
            try (CartComm point = grid.sub(false, false, false);
                    CartComm again = point.sub();
                    Comm plain = grid.split(0, 0)) {
                assertEquals(1, again.size());
                assertEquals(0, again.rankAt());
                assertFalse(plain instanceof TopologyComm);
            }
        }
    }

    @MpiTest(ranks = 4)
    void everyDupKeepsTheGridAndAnIntercommunicatorGetsNone(Comm world) {
        int[] dims = {2, 2};
        try (CartComm grid = Objects.requireNonNull(CartComm.create(world, dims, new boolean[2]));
                CartComm hinted = grid.dup(Map.of("key", "value"));
                Comm later = grid.nonblocking().dup().get();
                CartComm row = grid.sub(false, true);
                Comm rows = row.intercomm(0, world, world.rank() < 2 ? 2 : 0, 0)) {
            assertArrayEquals(dims, hinted.dims());
            assertArrayEquals(dims, ((CartComm) later).dims());
            assertFails(
                    ErrorClass.COMM, "intercommunicator", () -> CartComm.create(rows, new int[] {2}, new boolean[1]));
        }
    }

    @MpiTest(ranks = 4)
    void refusesBadArgumentsAndStaysUsable(Comm world) {
        boolean[] open = {false, false};
        assertFails(ErrorClass.DIMS, "[2, 3]", () -> CartComm.create(world, new int[] {2, 3}, open));
        assertFails(ErrorClass.DIMS, "65536", () -> CartComm.create(world, new int[] {1 << 16, 1 << 16}, open));
        assertFails(ErrorClass.DIMS, "length 0", () -> CartComm.create(world, new int[] {2, 0}, open));
        assertFails(ErrorClass.DIMS, "2 periodic", () -> CartComm.create(world, new int[] {4}, open));
        int[] differing = world.rank() == 3 ? new int[] {4, 1} : new int[] {1, 4};
        assertFails(ErrorClass.TOPOLOGY, "disagree", () -> CartComm.create(world, differing, open));
        int[] dims = {2, 2};
        try (CartComm grid = Objects.requireNonNull(CartComm.create(world, dims, open))) {
            dims[0] = 9;
            grid.dims()[1] = 9;
            assertArrayEquals(new int[] {2, 2}, grid.dims());
            assertFails(ErrorClass.ARG, "coordinate 2", () -> grid.rankAt(0, 2));
            assertFails(ErrorClass.DIMS, "1 values", () -> grid.rankAt(0));
            assertFails(ErrorClass.RANK, "rank 4 is", () -> grid.coordinatesOf(4));
            assertFails(ErrorClass.DIMS, "dimension 2", () -> grid.shift(2, 1));
            assertFails(ErrorClass.DIMS, "3 values", () -> grid.sub(true, true, true));
            assertFails(ErrorClass.TOPOLOGY, "disagree", () -> grid.sub(true, grid.rank() == 0));
            assertEquals(7, grid.bcastInt(7 + grid.rank(), 0));
        }
    }
}
