package io.jmpi.tests.collectives;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.CartComm;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.Op;
import io.jmpi.Window;
import io.jmpi.junit.MpiTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.function.Executable;

/** A call refuses buffers that share a byte which it writes, and no others. */
class SharedBytesTest {
    private static final int[] ONES = {1, 1};

    record Cell(int value) {}

    private static void assertOverlap(Executable call) {
        assertFails(ErrorClass.BUFFER, "overlap", call);
    }

    @MpiTest
    void twoViewsOfOneMemory(Comm world) {
        Cell[] cells = new Cell[3];
        refuses(world, Buf.of(cells).slice(0, 2), Buf.of(cells).slice(1, 2));
        boolean[] flags = new boolean[4];
        refuses(world, Buf.of(flags).strided(0, 2, 2), Buf.of(flags).strided(1, 2, 1));
        int[] ints = new int[2];
        refuses(world, Buf.ofRows(new int[][] {ints}), Buf.ofRows(new int[][] {ints}));
        refuses(world, Buf.ofRows(new int[][] {ints}), Buf.of(ints));
        refuses(world, Buf.of(MemorySegment.ofArray(ints), Datatype.INT), Buf.of(ints));
        refuses(world, Buf.of(IntBuffer.wrap(ints).asReadOnlyBuffer()), Buf.of(ints));
        ByteBuffer direct = ByteBuffer.allocateDirect(8);
        refuses(world, Buf.of(direct.asIntBuffer()), Buf.of(direct, Datatype.INT, 0, 2));
        int[] six = new int[6];
        refuses(
                world,
                Buf.of(six).as(Datatype.INT.vector(1, 1, 1).resized(0, 12), 0, 2),
                Buf.of(six).strided(1, 2, 2));
        try (Arena arena = Arena.ofConfined()) {
            Buf<int[]> confined = Buf.of(arena.allocate(8), Datatype.INT);
            assertOverlap(() -> world.sendrecv(confined, 0, 0, confined, 0, 0));
        }
    }

    /** Each has two elements, and the last of one is in the other. */
    private static <A> void refuses(Comm world, Buf<A> read, Buf<A> written) {
        assertOverlap(() -> world.alltoall(read, written));
        assertOverlap(() -> world.nonblocking().alltoall(read, written));
        assertOverlap(() -> world.allreduce(read, written, Op.LOR));
        assertOverlap(() -> world.persistent().scan(read, written, Op.LOR));
        assertOverlap(() -> world.allgather(read.slice(1, 1), written));
        assertOverlap(() -> world.allgatherv(read.slice(1, 1), written.blocks(ONES)));
        assertOverlap(() -> world.alltoallv(read.blocks(ONES), written.blocks(ONES)));
        assertOverlap(() -> world.alltoallw(halves(read), halves(written).reversed()));
        assertOverlap(() -> world.sendrecv(read, 0, 0, written, 0, 0));
        assertOverlap(() -> Op.LOR.reduce(read, written));
    }

    private static <A> List<Buf<A>> halves(Buf<A> two) {
        return List.of(two.slice(0, 1), two.slice(1, 1));
    }

    @MpiTest
    void oneBufferThatHoldsAByteTwice(Comm world) {
        int[] row = new int[1];
        Buf<int[]> other = Buf.of(new int[2]);
        try (CartComm ring = Objects.requireNonNull(CartComm.create(world, new int[] {2}, new boolean[] {true}));
                Window window = Window.create(world, Buf.of(new int[2]))) {
            window.fence();
            for (Buf<int[]> twice :
                    List.of(Buf.ofRows(new int[][] {row, row}), Buf.of(row).strided(0, 2, 0))) {
                assertOverlap(() -> world.recv(twice, 0, 0));
                assertOverlap(() -> world.irecv(twice, 0, 0));
                assertOverlap(() -> world.bcast(twice, 1 - world.rank()));
                assertOverlap(() -> world.allreduce(twice, Op.SUM));
                assertOverlap(() -> world.nonblocking().alltoall(other, twice));
                assertOverlap(() -> world.alltoallv(twice.blocks(ONES)));
                assertOverlap(() -> world.alltoallw(halves(twice)));
                assertOverlap(() -> ring.neighborhood().alltoall(other, twice));
                assertOverlap(() -> window.get(twice, 0, 0));
                assertOverlap(() -> twice.unpack(Buf.of(new byte[8])));
            }
            assertOverlap(() -> window.getAccumulate(other, other, Op.SUM, 0, 0));
            window.fence();
        }
        Blocks<int[]> stacked = other.blocks(ONES, new int[] {1, 1});
        assertOverlap(() -> world.gatherv(Buf.of(row), stacked, world.rank()));
        assertOverlap(() -> world.allgatherv(stacked));
        Buf<byte[]> bytes = Buf.of(new byte[8]);
        assertOverlap(() -> bytes.slice(2, 4).pack(bytes));
    }

    @MpiTest(ranks = 4)
    void betweenTwoGroups(Comm world) {
        try (Comm half = Objects.requireNonNull(world.split(world.rank() / 2, 0));
                Intercomm both = half.intercomm(0, world, world.rank() < 2 ? 2 : 0, 0)) {
            Buf<int[]> two = Buf.of(new int[2]);
            assertOverlap(() -> both.alltoallv(two.blocks(ONES), two.blocks(ONES, new int[] {1, 0})));
            assertOverlap(() -> both.allgather(Buf.of(new int[1]), two.strided(0, 2, 0)));
            assertOverlap(() -> both.bcast(two.strided(0, 2, 0), 0));
        }
    }

    @MpiTest
    void viewsMayInterleaveAndShareWhatIsOnlyRead(Comm world) {
        int rank = world.rank();
        int[] data = {10 * rank, -1, 10 * rank + 1, -1};
        Buf<int[]> all = Buf.of(data);
        world.alltoall(all.strided(0, 2, 2), all.strided(1, 2, 2));
        assertArrayEquals(new int[] {10 * rank, rank, 10 * rank + 1, 10 + rank}, data);
        world.alltoallv(all.blocks(ONES, new int[] {2, 2}), all.blocks(ONES, new int[] {3, 1}));
        assertArrayEquals(new int[] {10 * rank, 11, 10 * rank + 1, 1}, data);
        world.sendrecv(all.strided(0, 2, 0), 1 - rank, 0, all.slice(2, 2), 1 - rank, 0);
        assertArrayEquals(new int[] {10 * rank, 11, 10 - 10 * rank, 10 - 10 * rank}, data);
        world.sendrecv(all, rank == 0 ? 1 : Comm.PROC_NULL, 0, all, rank == 0 ? Comm.PROC_NULL : 0, 0);
        assertArrayEquals(new int[] {0, 11, 10, 10}, data);
    }
}
