package mpi;

/** A handle that can be released. */
interface Freeable {
    /** Releases the handle. */
    void free() throws MPIException;
}
