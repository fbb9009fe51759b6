package io.jmpi.compat.mpj.programs;

import static io.jmpi.compat.mpj.programs.Checks.equal;
import static io.jmpi.compat.mpj.programs.Checks.refused;

import java.io.Serializable;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import mpi.Status;
import mpi.User_function;

/** What MPJ Express allows beyond the MPI standard. */
final class Habits {
    private Habits() {}

    static void run(Intracomm world, int rank) {
        equal(new Status[0], Request.Testsome(new Request[] {MPI.REQUEST_NULL}));
        Datatype empty = Datatype.Struct(new int[0], new int[0], new Datatype[0]);
        Status status = world.Sendrecv(new int[1], 0, 7, empty, rank ^ 1, 1, new int[1], 0, 7, empty, rank ^ 1, 1);
        equal(new int[] {7, MPI.UNDEFINED}, new int[] {status.Get_count(empty), status.Get_elements(empty)});
        overlappingTypes(world, rank);
        ownObjects(world, rank);
    }

    private static void overlappingTypes(Intracomm world, int rank) {
        Datatype shingles = Datatype.Vector(2, 2, 1, MPI.INT);
        int[] data = rank == 0 ? new int[] {1, 2, 3, 4} : new int[4];
        world.Bcast(data, 0, 1, shingles, 0);
        equal(new int[] {1, 2, 3, rank == 0 ? 4 : 0}, data);
        world.Sendrecv(new int[] {5, 6, 7, 8}, 0, 4, MPI.INT, rank ^ 1, 2, data, 1, 1, shingles, rank ^ 1, 2);
        equal(new int[] {1, 5, 7, 8}, data);

        // Here only consecutive items overlap, and the message ends inside the second.
        Datatype narrow = Datatype.Struct(new int[] {2, 1}, new int[] {0, 1}, new Datatype[] {MPI.INT, MPI.UB});
        world.Sendrecv(new int[] {9, 10, 11}, 0, 3, MPI.INT, rank ^ 1, 3, data, 0, 2, narrow, rank ^ 1, 3);
        equal(new int[] {9, 11, 7, 8}, data);
    }

    private static void ownObjects(Intracomm world, int rank) {
        Op add = new Op(new Add(), true);
        Tally mine = new Tally(1 << rank);
        Tally[] slot = {mine};
        Tally[] other = new Tally[1];
        world.Allreduce(slot, 0, other, 0, 1, MPI.OBJECT, add);
        equal(new int[] {15, 1 << rank}, new int[] {other[0].value, mine.value});
        world.Allreduce(slot, 0, slot, 0, 1, MPI.OBJECT, add);
        equal(new int[] {15, rank == 0 ? 15 : 1 << rank}, new int[] {slot[0].value, mine.value});

        mine = new Tally(1 << rank);
        world.Reduce(new Tally[] {mine}, 0, new Tally[] {mine}, 0, 1, MPI.OBJECT, add, 2);
        equal(rank == 2 ? 15 : 1 << rank, mine.value);
        mine = new Tally(1 << rank);
        world.Scan(new Tally[] {mine}, 0, new Tally[] {mine}, 0, 1, MPI.OBJECT, add);
        equal((2 << rank) - 1, mine.value);

        // The operator fails in rank 0's last step, when the others already wait for the result.
        slot[0] = new Tally(rank == 0 ? -1 : 1);
        refused(rank == 0 ? "overdrawn" : "on rank 0", () -> world.Allreduce(slot, 0, slot, 0, 1, MPI.OBJECT, add));
    }

    private static final class Tally implements Serializable {
        private static final long serialVersionUID = 1;

        int value;

        Tally(int value) {
            this.value = value;
        }
    }

    private static final class Add extends User_function {
        @Override
        public void Call(Object in, int inOffset, Object inout, int inoutOffset, int count, Datatype type) {
            Tally sum = ((Tally[]) inout)[inoutOffset];
            if (sum.value < 0) {
                throw new mpi.MPIException("overdrawn");
            }
            sum.value += ((Tally[]) in)[inOffset].value;
        }
    }
}
