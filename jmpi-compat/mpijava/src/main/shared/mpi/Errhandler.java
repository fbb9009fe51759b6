package mpi;

/** What a failed call does: {@link MPI#ERRORS_RETURN} throws, and {@link MPI#ERRORS_ARE_FATAL} ends the job. */
public class Errhandler {
    final boolean fatal;

    Errhandler(boolean fatal) {
        this.fatal = fatal;
    }
}
