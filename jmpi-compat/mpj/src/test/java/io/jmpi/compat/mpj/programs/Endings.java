package io.jmpi.compat.mpj.programs;

import static io.jmpi.compat.mpj.programs.Checks.refused;

import mpi.Intracomm;
import mpi.MPI;

/** Ends in the way that its first argument names. */
public final class Endings {
    private Endings() {}

    public static void main(String[] args) {
        String ending = MPI.Init(args)[0];
        Intracomm world = MPI.COMM_WORLD;
        System.out.println(ending + " of " + world.Size() + " with " + System.getProperty("flavour"));
        if (world.Rank() == world.Size() - 1) {
            switch (ending) {
                case "throw" -> throw new IllegalStateException("on purpose");
                case "abort" -> world.Abort(7);
                case "fatal" -> {
                    MPI.Errorhandler_set(MPI.ERRORS_ARE_FATAL);
                    refused("99", () -> world.Send(null, 0, 0, MPI.INT, 99, 0));
                }
                default -> {}
            }
            return;
        }
        switch (ending) {
            case "recv" -> world.Recv(null, 0, 0, MPI.INT, world.Size() - 1, 0);
            case "probe" -> world.Probe(world.Size() - 1, 0);
            default -> MPI.Finalize();
        }
    }
}
