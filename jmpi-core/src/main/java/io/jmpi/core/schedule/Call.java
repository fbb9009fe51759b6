package io.jmpi.core.schedule;

/**
 * All that a schedule may depend on. Ranks can differ in {@code inPlace}, so it must not change their messages.
 *
 * @param root 0 where the operation has none
 * @param count in elements; {@link Collective} says of what
 * @param elementBytes 1 unless the operation reduces, since ranks may then describe the same bytes by different types
 * @param commutative if not, operands must combine in ascending rank order
 */
public record Call(
        Collective collective,
        int rank,
        int size,
        int root,
        long count,
        int elementBytes,
        boolean inPlace,
        boolean commutative) {
    /** The bytes of {@code count} elements. */
    public long bytes() {
        return count * elementBytes;
    }
}
