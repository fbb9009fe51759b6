package io.jmpi.tests.comms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Intercomm;
import io.jmpi.Op;
import io.jmpi.PartitionedRecv;
import io.jmpi.PartitionedSend;
import io.jmpi.Window;
import io.jmpi.junit.MpiTest;
import java.util.Arrays;
import java.util.Objects;

/** Arrays of records, long enough that pieces of messages end inside a record, in the less common kinds of call. */
class RecordsEverywhereTest {
    private static final int COUNT = 12_000;

    record Cell(double value, int id) {}

    private static Cell[] cells(int rank) {
        Cell[] cells = new Cell[COUNT];
        Arrays.setAll(cells, i -> new Cell((i + rank) % 2 + i / 7.0, rank));
        return cells;
    }

    private static Cell[] least() {
        Cell[] cells = new Cell[COUNT];
        Arrays.setAll(cells, i -> new Cell(i / 7.0, i % 2));
        return cells;
    }

    @MpiTest(ranks = 2)
    void crossAnIntercommunicator(Comm world) {
        int other = 1 - world.rank();
        try (Comm side = Objects.requireNonNull(world.split(world.rank(), 0));
                Intercomm inter = side.intercomm(0, world, other, 5)) {
            Cell[] buffered = new Cell[COUNT];
            inter.bsend(Buf.of(cells(world.rank())), 0, 1);
            inter.recv(Buf.of(buffered), 0, 1);
            assertArrayEquals(cells(other), buffered);

            Cell[] reduced = new Cell[COUNT];
            inter.allreduce(Buf.of(cells(world.rank())), Buf.of(reduced), Op.MINLOC);
            assertArrayEquals(cells(other), reduced);

            Cell[] parted = new Cell[COUNT];
            try (PartitionedSend send = PartitionedSend.create(inter, Buf.of(cells(world.rank())), 3, 0, 2);
                    PartitionedRecv receive = PartitionedRecv.create(inter, Buf.of(parted), 4, 0, 2)) {
                receive.start();
                send.start();
                send.readyList(2, 0, 1);
                send.await();
                receive.await();
            }
            assertArrayEquals(cells(other), parted);
        }
    }

    @MpiTest(ranks = 2)
    void makeAWindow(Comm world) {
        int other = 1 - world.rank();
        Cell[] exposed = new Cell[COUNT];
        try (Window window = Window.create(world, Buf.of(exposed))) {
            window.fence();
            window.put(Buf.of(cells(world.rank())), other, 0);
            window.fence();
            assertArrayEquals(cells(other), exposed);
            window.fence();
            window.accumulate(Buf.of(cells(other)), Op.MINLOC, other, 0);
            window.fence();
            Cell[] fetched = new Cell[COUNT];
            window.get(Buf.of(fetched), other, 0);
            window.fence();
            assertArrayEquals(least(), fetched);
        }
    }
}
