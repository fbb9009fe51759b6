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
    OTHER
}
