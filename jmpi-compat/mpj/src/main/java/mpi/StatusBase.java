package mpi;

/** Lets programs keep a {@link Status} in a variable of the device layer's type, as MPJ Express does. */
abstract class StatusBase extends mpjdev.Status {}
