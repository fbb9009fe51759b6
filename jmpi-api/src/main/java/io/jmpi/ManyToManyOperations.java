package io.jmpi;

import org.jspecify.annotations.Nullable;

/**
 * The collectives of a {@link ManyToMany} in the forms that return a request.
 *
 * @param <R> {@link Request} or {@link PersistentRequest}
 */
public interface ManyToManyOperations<R extends Request> {
    /** See {@link ManyToMany#scatter}. */
    <A> R scatter(@Nullable Buf<A> outgoing, @Nullable Buf<A> incoming);

    /** See {@link ManyToMany#bcast}. */
    <A> R bcast(@Nullable Buf<A> block, @Nullable Buf<A> incoming);
}
