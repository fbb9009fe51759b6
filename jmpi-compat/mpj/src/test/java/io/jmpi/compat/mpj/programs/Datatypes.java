package io.jmpi.compat.mpj.programs;

import static io.jmpi.compat.mpj.programs.Checks.equal;
import static io.jmpi.compat.mpj.programs.Checks.refused;

import java.util.Arrays;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Status;

/** Derived types and packing. */
final class Datatypes {
    private Datatypes() {}

    static void run(Intracomm world, int rank) {
        Datatype pair = Datatype.Contiguous(2, MPI.INT);
        Datatype column = Datatype.Vector(3, 1, 4, MPI.INT);
        Datatype bounded =
                Datatype.Struct(new int[] {1, 2, 1}, new int[] {-1, 1, 5}, new Datatype[] {MPI.LB, MPI.INT, MPI.UB});
        equal(new int[] {3, 9, 0, 9}, shape(column));
        equal(new int[] {2, 6, -1, 5}, shape(bounded));
        equal(new int[] {4, 12, -1, 11}, shape(Datatype.Contiguous(2, bounded)));
        selects(column, 1, 1, 1, 5, 9);
        selects(bounded, 0, 2, 1, 2, 7, 8);
        selects(Datatype.Vector(2, 1, 3, pair), 0, 1, 0, 1, 6, 7);
        selects(Datatype.Hvector(2, 1, 3, pair), 0, 1, 0, 1, 3, 4);
        selects(Datatype.Vector(3, 1, -2, MPI.INT), 6, 1, 6, 4, 2);
        selects(Datatype.Indexed(new int[] {1, 1}, new int[] {3, 1}, pair), 0, 1, 6, 7, 2, 3);
        selects(Datatype.Hindexed(new int[] {2}, new int[] {3}, MPI.INT), 0, 2, 3, 4, 5, 6);
        refused("mix", () -> Datatype.Struct(new int[] {1, 1}, new int[] {0, 1}, new Datatype[] {MPI.INT, MPI.LONG}));

        int[] matrix = new int[12];
        Status partial = world.Sendrecv(new int[] {7, 8}, 0, 2, MPI.INT, rank, 0, matrix, 2, 1, column, rank, 0);
        equal(new int[] {0, 0, 7, 0, 0, 0, 8, 0, 0, 0, 0, 0}, matrix);
        equal(MPI.UNDEFINED, partial.Get_count(column));
        equal(2, partial.Get_elements(column));

        Datatype narrow = Datatype.Struct(
                new int[] {1, 1}, new int[] {0, 1}, new Datatype[] {Datatype.Vector(2, 1, 4, MPI.INT), MPI.UB});
        int[] columns = new int[8];
        world.Allgather(new int[] {rank, 10 + rank}, 0, 2, MPI.INT, columns, 0, 1, narrow);
        equal(new int[] {0, 1, 2, 3, 10, 11, 12, 13}, columns);
        int[] mine = new int[2];
        world.Scatterv(columns, 0, new int[] {1, 1, 1, 1}, new int[] {3, 2, 1, 0}, narrow, mine, 0, 2, MPI.INT, 0);
        equal(new int[] {3 - rank, 13 - rank}, mine);
        int[] sums = new int[9];
        world.Allreduce(new int[] {1, 9, 9, 9, 2, 9, 9, 9, 3}, 0, sums, 0, 1, column, MPI.SUM);
        equal(new int[] {4, 0, 0, 0, 8, 0, 0, 0, 12}, sums);

        int room = world.Pack_size(1, column);
        mpjbuf.Buffer packed = new mpjbuf.Buffer(mpjbuf.BufferFactory.create(room), MPI.SEND_OVERHEAD, room);
        int end = world.Pack(sums, 0, 1, column, packed, 0);
        end = world.Pack(new String[] {"a", "b"}, 0, 2, MPI.OBJECT, packed, end);
        end = world.Pack(new double[] {0.5}, 0, 1, MPI.DOUBLE, packed, end);
        mpjbuf.Buffer received = new mpjbuf.Buffer(end);
        world.Sendrecv(packed, 0, end, MPI.PACKED, rank ^ 1, 1, received, 0, end, MPI.PACKED, rank ^ 1, 1);
        Object[] parts = {new int[3], new String[2], new double[1]};
        int position = world.Unpack(received, 0, parts[0], 0, 3, MPI.INT);
        position = world.Unpack(received, position, parts[1], 0, 2, MPI.OBJECT);
        equal(end, world.Unpack(received, position, parts[2], 0, 1, MPI.DOUBLE));
        equal(new Object[] {new int[] {4, 8, 12}, new String[] {"a", "b"}, new double[] {0.5}}, parts);
    }

    private static int[] shape(Datatype type) {
        return new int[] {type.Size(), type.Extent(), type.Lb(), type.Ub()};
    }

    private static void selects(Datatype type, int offset, int count, int... expected) {
        type.Commit();
        int[] indices = new int[12];
        Arrays.setAll(indices, i -> i);
        int[] got = new int[expected.length];
        MPI.COMM_SELF.Sendrecv(indices, offset, count, type, 0, 0, got, 0, got.length, MPI.INT, 0, 0);
        equal(expected, got);
    }
}
