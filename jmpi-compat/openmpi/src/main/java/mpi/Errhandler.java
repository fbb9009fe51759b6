package mpi;

/** What a failed call does: one of {@link MPI#ERRORS_ARE_FATAL}, {@link MPI#ERRORS_ABORT} and {@link MPI#ERRORS_RETURN}. */
public final class Errhandler {
    static final Errhandler FATAL = new Errhandler(true);
    static final Errhandler ABORT = new Errhandler(true);
    static final Errhandler RETURN = new Errhandler(false);

    final boolean endsJob;

    private Errhandler(boolean endsJob) {
        this.endsJob = endsJob;
    }
}
