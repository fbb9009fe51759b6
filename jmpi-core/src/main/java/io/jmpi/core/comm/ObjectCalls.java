package io.jmpi.core.comm;

import io.jmpi.Comm;

/** The calls of a communicator that carry objects. */
abstract class ObjectCalls implements Comm {}
