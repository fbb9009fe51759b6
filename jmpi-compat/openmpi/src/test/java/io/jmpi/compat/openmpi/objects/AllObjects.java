package io.jmpi.compat.openmpi.objects;

import mpi.MPI;
import mpi.MPIException;

/** Checks datatypes, groups, infos, topologies, windows and files on four ranks. The argument is an empty folder. */
public final class AllObjects {
    private AllObjects() {}

    public static void main(String[] args) throws MPIException {
        MPI.Init(args);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        MPI.COMM_SELF.setErrhandler(MPI.ERRORS_RETURN);
        int rank = MPI.COMM_WORLD.getRank();
        DatatypeChecks.run(rank);
        GroupChecks.run(rank);
        WindowChecks.run(rank);
        FileChecks.run(rank, args[0]);
        MPI.Finalize();
        System.out.println("checked");
    }
}
