/**
 * Message passing between ranks, with the semantics of MPI 4.1.
 *
 * <p>Arguments run in one order: data, operator, peer or root, tag. One buffer where two could stand means in place.
 * Any thread may call at any time, but only one may be in a collective of a communicator. A bad argument throws {@link io.jmpi.MpiException} before anything is sent, and the
 * communicator stays usable.
 *
 * <p>Programs may implement {@link io.jmpi.RankBody}, {@link io.jmpi.Combiner}, {@link io.jmpi.Codec} and
 * {@link io.jmpi.TaskPool.Task}. The other interfaces here are not for implementing: later releases add methods.
 */
@NullMarked
package io.jmpi;

import org.jspecify.annotations.NullMarked;
