package io.jmpi.compat.mpj.programs;

import static io.jmpi.compat.mpj.programs.Checks.equal;
import static io.jmpi.compat.mpj.programs.Checks.refused;

import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;

/** Runs each chapter of the API on four ranks. It uses only what MPJ Express's jar has, so it also compiles against that. */
public final class Chapters {
    private Chapters() {}

    public static void main(String[] args) throws Exception {
        equal(false, MPI.Initialized());
        equal(new String[] {"4", "jmpi", "one", "two words"}, Arrays.copyOfRange(args, 1, args.length));
        equal(new String[] {"one", "two words"}, MPI.Init(args));
        Intracomm world = MPI.COMM_WORLD;
        int rank = world.Rank();
        equal(args[0], Integer.toString(rank));
        PointToPoint.run(world, rank);
        Datatypes.run(world, rank);
        Collectives.run(world, rank);
        SerializedObjects.run(world, rank);
        Communicators.run(world, rank);
        Habits.run(world, rank);
        DeviceLayer.run(world, rank);
        equal(
                true,
                MPI.Wtime() > 0
                        && MPI.Wtick() < 1e-3
                        && !MPI.Get_processor_name().isEmpty());
        equal(MPI.THREAD_MULTIPLE, MPI.queryThread());
        equal(MPI.ERRORS_RETURN, MPI.Errorhandler_get());
        MPI.Finalize();
        equal(false, MPI.Initialized());
        refused("Finalize", world::Barrier);
        MPI.Init(args);
        int[] total = {1};
        MPI.COMM_WORLD.Allreduce(total, 0, total, 0, 1, MPI.INT, MPI.SUM);
        MPI.Finalize();
        System.out.println("passed on " + total[0]);
    }
}
