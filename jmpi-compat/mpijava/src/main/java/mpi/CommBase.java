package mpi;

/** Empty here. MPJ Express's module has a class of the same name, for the calls that only it has. */
abstract class CommBase {}
