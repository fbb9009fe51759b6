package io.jmpi;

/**
 * The code of a program's own {@link Op}. It must be associative. Any thread may run it, on any stretch of the data.
 *
 * @param <A> the array type of the elements
 */
@FunctionalInterface
public interface Combiner<A> {
    /** Sets {@code right[i]} to {@code left[i] op right[i]} for each i below count. The left comes from lower ranks. */
    void combine(A left, A right, int count);
}
