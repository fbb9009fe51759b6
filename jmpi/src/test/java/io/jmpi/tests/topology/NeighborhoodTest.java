package io.jmpi.tests.topology;

import static io.jmpi.tests.support.Expectations.assertFails;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.jmpi.Buf;
import io.jmpi.CartComm;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Neighborhood;
import io.jmpi.Op;
import io.jmpi.Pending;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Expectations;
import io.jmpi.tests.topology.Wiring.Wire;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

class NeighborhoodTest {
    private static CartComm ring(Comm world) {
        return Objects.requireNonNull(CartComm.create(world, new int[] {world.size()}, new boolean[] {true}));
    }

    /** A wire is numbered by its sender and its direction. What comes from below was sent upwards. */
    private static Wiring wiringOf(NaiveGrid naive, int rank) {
        Wiring wiring = new Wiring(new ArrayList<>(), new ArrayList<>());
        for (int dimension = 0; dimension < naive.dims.length; dimension++) {
            for (int side : new int[] {-1, 1}) {
                int peer = naive.moved(rank, dimension, side);
                wiring.outgoing().add(new Wire(20 * rank + 4 * dimension + side, rank, peer));
                wiring.incoming().add(new Wire(20 * peer + 4 * dimension - side, peer, rank));
            }
        }
        return wiring;
    }

    @MpiTest(ranks = 6)
    void everyCollectiveHoldsOnEveryGrid(Comm world) {
        for (NaiveGrid naive : NaiveGrid.all()) {
            try (CartComm grid = CartComm.create(world, naive.dims, naive.periodic)) {
                if (grid != null) {
                    wiringOf(naive, grid.rank()).assertCollectives(grid, 3);
                }
            }
        }
    }

    @MpiTest
    void largeBlocksKeepTheirDirection(Comm world) {
        for (NaiveGrid naive : NaiveGrid.all()) {
            if (naive.dims.length == 1 && naive.dims[0] <= 2 && naive.periodic[0]) {
                try (CartComm grid = CartComm.create(world, naive.dims, naive.periodic)) {
                    if (grid != null) {
                        wiringOf(naive, grid.rank()).assertCollectives(grid, Expectations.LARGE);
                    }
                }
            }
        }
    }

    @MpiTest(ranks = 3)
    void callsInFlightMeetNeitherEachOtherNorTheProgramsMessages(Comm world) {
        try (CartComm ring = ring(world)) {
            int rank = ring.rank();
            int below = (rank + 2) % 3;
            int above = (rank + 1) % 3;
            int[] own = new int[1];
            Request wildcard = ring.irecv(Buf.of(own), Comm.ANY_SOURCE, Comm.ANY_TAG);
            int[][] got = new int[4][2];
            Neighborhood neighbors = ring.neighborhood();
            PersistentRequest first = neighbors.persistent().allgather(Buf.of(new int[] {rank}), Buf.of(got[0]));
            PersistentRequest second = neighbors.persistent().allgather(Buf.of(new int[] {10 + rank}), Buf.of(got[1]));
            PersistentRequest.startAll(rank == 0 ? first : second, rank == 0 ? second : first);
            Pending<Integer> sum = ring.nonblocking().allreduce(rank, Op.SUM);
            Request third = neighbors.nonblocking().allgather(Buf.of(new int[] {20 + rank}), Buf.of(got[2]));
            neighbors.allgather(Buf.of(new int[] {30 + rank}), Buf.of(got[3]));
            Request.awaitAll(third, second, first);
            assertEquals(3, sum.get());
            for (int call = 0; call < got.length; call++) {
                assertArrayEquals(new int[] {10 * call + below, 10 * call + above}, got[call]);
            }
            assertFalse(wildcard.test());
            ring.barrier();
            ring.send(new int[] {70 + rank}, above, 0);
            wildcard.await();
            assertEquals(70 + below, own[0]);
        }
    }

    @MpiTest(ranks = 3)
    void exchangesTheGhostColumnsOfOneMatrix(Comm world) {
        int n = 40;
        int[] matrix = Expectations.pattern(world.rank(), n * n);
        int[] expected = matrix.clone();
        int[] left = Expectations.pattern((world.rank() + 2) % 3, n * n);
        int[] right = Expectations.pattern((world.rank() + 1) % 3, n * n);
        for (int row = 0; row < n * n; row += n) {
            expected[row] = left[row + n - 2];
            expected[row + n - 1] = right[row + 1];
        }
        Buf<int[]> cells = Buf.of(matrix);
        try (CartComm ring = ring(world);
                PersistentRequest halo = ring.neighborhood()
                        .persistent()
                        .alltoallw(
                                List.of(cells.strided(1, n, n), cells.strided(n - 2, n, n)),
                                List.of(cells.strided(0, n, n), cells.strided(n - 1, n, n)))) {
            halo.start();
            halo.await();
        }
        assertArrayEquals(expected, matrix);
    }

    @MpiTest
    void takesMixedTypesAndConfinedSegments(Comm world) {
        int peer = 1 - world.rank();
        try (CartComm ring = ring(world);
                Arena arena = Arena.ofConfined()) {
            MemorySegment outgoing = arena.allocateFrom(JAVA_INT, world.rank(), 7);
            MemorySegment incoming = arena.allocate(JAVA_INT, 2);
            double[] half = new double[1];
            List<Buf<?>> from = List.of(Buf.of(outgoing, Datatype.INT), Buf.of(new double[] {world.rank() + 0.5}));
            List<Buf<?>> into = List.of(Buf.of(half), Buf.of(incoming, Datatype.INT));
            ring.neighborhood().alltoallw(from, into);
            assertEquals(peer + 0.5, half[0]);
            assertArrayEquals(new int[] {peer, 7}, incoming.toArray(JAVA_INT));
            assertFails(
                    ErrorClass.BUFFER,
                    "confined",
                    () -> ring.neighborhood().nonblocking().alltoallw(from, into));
        }
    }

    @MpiTest
    void refusesBadArgumentsAndStaysUsable(Comm world) {
        CartComm ring = ring(world);
        Neighborhood neighbors = ring.neighborhood();
        Buf<int[]> two = Buf.of(new int[] {1, 2});
        int[] got = new int[4];
        Buf<int[]> four = Buf.of(got);
        assertFails(ErrorClass.COUNT, "3 elements", () -> neighbors.alltoall(two, four.slice(0, 3)));
        assertFails(ErrorClass.COUNT, "4 bytes", () -> neighbors.alltoall(two, four));
        assertFails(ErrorClass.COUNT, "1 blocks", () -> neighbors.allgatherv(two, four.blocks(new int[] {2})));
        assertFails(ErrorClass.COUNT, "2 destinations", () -> neighbors.alltoallw(List.of(), List.of(four, four)));
        assertFails(ErrorClass.BUFFER, "overlap", () -> neighbors.alltoall(four, four));
        assertFails(ErrorClass.COUNT, "counts differ", () -> neighbors.allgatherv(two, four.blocks(new int[] {3, 1})));
        neighbors.allgather(two, four);
        assertArrayEquals(new int[] {1, 2, 1, 2}, got);
        ring.close();
        assertFails(ErrorClass.COMM, "closed", () -> neighbors.allgather(two, four));
    }
}
