package io.jmpi;

/** The kind of an {@link MpiException}, after MPI's error classes. Later releases add constants. */
public enum ErrorClass {
    /** A buffer is null, read-only, closed, confined to a thread, or overlaps another. */
    BUFFER,
    /** An offset or count does not fit its buffer. */
    COUNT,
    /** The element types of two buffers differ. */
    TYPE,
    /** A tag is negative. */
    TAG,
    /** The communicator or its session is closed. */
    COMM,
    /** A rank lies outside the communicator. */
    RANK,
    /** A root lies outside the communicator. */
    ROOT,
    /** The operator is not defined on the element type. */
    OP,
    /** A request or message is in the wrong state for the call. */
    REQUEST,
    /** Another argument or a setting is invalid. */
    ARG,
    /** A message was longer than its receive buffer. It is consumed, and the buffer holds its start. */
    TRUNCATE,
    /** The thread was interrupted while it waited on a request, which stays valid. */
    INTERRUPTED,
    /** A peer has failed, has finished or cannot be reached, or the job was aborted. */
    PROC_ABORTED,
    /** Memory or shared memory ran out. */
    NO_MEM,
    /** jmpi does not implement this, or not on this system. */
    UNSUPPORTED_OPERATION,
    /** Any other failure. */
    OTHER,
    /** A group does not fit the call, as when it is no subset of the communicator. */
    GROUP,
    /** A topology is invalid, or the communicator has none. */
    TOPOLOGY,
    /** The dimensions of a grid are invalid. */
    DIMS,
    /** A window is closed, or is of the wrong kind for the call. */
    WIN,
    /** A one-sided call lies outside the target's memory. */
    RMA_RANGE,
    /** A one-sided call lies outside its epoch, or epochs are nested wrongly. */
    RMA_SYNC,
    /** A parallel file is closed. */
    FILE,
    /** The file does not exist. */
    NO_SUCH_FILE,
    /** The file exists, and was to be made new. */
    FILE_EXISTS,
    /** Permission is denied, or the file was not opened for this kind of access. */
    ACCESS,
    /** The file system reported another failure. */
    IO,
    /** An object cannot be encoded or decoded. */
    CONVERSION,
    /** A rank that the call needs has died, and this one goes on: see {@link Comm#shrink}. */
    PROC_FAILED,
    /** A rank has {@linkplain Comm#revoke revoked} the communicator. */
    REVOKED,
    /** A port is not open or cannot be reached, or the two jobs cannot work together. */
    PORT,
    /** A name is published already, is not published, or is ambiguous. */
    NAME,
    /** The new ranks could not be started. */
    SPAWN
}
