package io.jmpi;

import io.jmpi.spi.BlocksView;

/**
 * A buffer divided into one block for each rank, for the collectives whose blocks differ in length. Immutable: make it
 * once with {@link Buf#blocks}, and reuse it.
 *
 * @param <A> as in {@link Buf}
 */
public sealed interface Blocks<A> permits BlocksView {
    /** The block that belongs to a rank. */
    Buf<A> block(int rank);
}
