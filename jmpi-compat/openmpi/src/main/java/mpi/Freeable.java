package mpi;

/** An object that stands for a resource of the library. */
public interface Freeable {
    /** Gives up the resource. Operations that use it complete as usual. */
    void free() throws MPIException;
}
