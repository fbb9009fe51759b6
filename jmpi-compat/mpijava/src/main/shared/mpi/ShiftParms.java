package mpi;

import io.jmpi.CartComm;

/** The peers of a shift. Either is {@link MPI#PROC_NULL} past an edge. */
public class ShiftParms {
    /** Whom to receive from. */
    public int rank_source;
    /** Whom to send to. */
    public int rank_dest;

    ShiftParms(CartComm.Shift shift) {
        rank_source = Codes.oldRank(shift.source());
        rank_dest = Codes.oldRank(shift.dest());
    }
}
