package io.jmpi;

/** A rank's membership of its job, from {@link Mpi#init()} or {@link Mpi#join}. */
public interface MpiSession extends AutoCloseable {
    /** All ranks of the job. */
    Comm world();

    /**
     * Leaves the job once completed sends are safely on their way. Unmatched operations are cancelled. It is no
     * barrier, so closing while an exception unwinds cannot hang the job. A second call does nothing. It throws if the
     * ranks' collectives have differed, if the rank has failed and no call has said so, or if a write to a file has failed that nobody waited for.
     */
    @Override
    void close();
}
