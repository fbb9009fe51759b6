package mpi;

import io.jmpi.Similarity;

/** Converts the special ranks, tags and results, whose numbers differ between the two APIs. */
final class Codes {
    static final int UNDEFINED = -1;
    static final int ANY = -2;
    static final int PROC_NULL = -3;

    private Codes() {}

    static int dest(int rank) {
        if (rank < 0 && rank != PROC_NULL) {
            throw Errors.of(rank + " is not a rank");
        }
        return rank < 0 ? io.jmpi.Comm.PROC_NULL : rank;
    }

    static int source(int rank) {
        return rank == ANY ? io.jmpi.Comm.ANY_SOURCE : dest(rank);
    }

    static int receiveTag(int tag) {
        if (tag < 0 && tag != ANY) {
            throw Errors.of(tag + " is not a tag");
        }
        return tag < 0 ? io.jmpi.Comm.ANY_TAG : tag;
    }

    static int oldRank(int rank) {
        return switch (rank) {
            case io.jmpi.Comm.ANY_SOURCE -> ANY;
            case io.jmpi.Comm.PROC_NULL -> PROC_NULL;
            case io.jmpi.Comm.UNDEFINED -> UNDEFINED;
            default -> rank;
        };
    }

    static int of(Similarity similarity) {
        return switch (similarity) {
            case IDENTICAL -> MPI.IDENT;
            case CONGRUENT -> MPI.CONGRUENT;
            case SIMILAR -> MPI.SIMILAR;
            case UNEQUAL -> MPI.UNEQUAL;
        };
    }
}
