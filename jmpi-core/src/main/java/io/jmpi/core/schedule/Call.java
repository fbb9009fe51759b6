package io.jmpi.core.schedule;

import org.jspecify.annotations.Nullable;

/**
 * All that a schedule may depend on. Ranks can differ in {@code inPlace}, so it must not change their messages.
 *
 * @param root 0 where the operation has none
 * @param count in elements; {@link Collective} says of what
 * @param elementBytes 1 unless the operation reduces, since ranks may then describe the same bytes by different types
 * @param commutative if not, operands must combine in ascending rank order
 * @param repeatable whether the operator is known to give the same bits on every rank. If not, an allreduce must have
 *     one rank compute each element
 * @param inputBlocks where INPUT has uneven blocks, as {@link Collective} says
 * @param outputBlocks the same for OUTPUT
 * @param board null if the call has none on this host. Hosts can differ in that, so it must not change what passes between them
 */
public record Call(
        Collective collective,
        int rank,
        Hosts hosts,
        int root,
        long count,
        int elementBytes,
        boolean inPlace,
        boolean commutative,
        boolean repeatable,
        @Nullable Extents inputBlocks,
        @Nullable Extents outputBlocks,
        @Nullable BoardShape board) {
    /** A call with a predefined operator or none, and with no board. */
    public Call(
            Collective collective,
            int rank,
            Hosts hosts,
            int root,
            long count,
            int elementBytes,
            boolean inPlace,
            boolean commutative,
            @Nullable Extents inputBlocks,
            @Nullable Extents outputBlocks) {
        this(
                collective,
                rank,
                hosts,
                root,
                count,
                elementBytes,
                inPlace,
                commutative,
                true,
                inputBlocks,
                outputBlocks,
                null);
    }

    public Call on(@Nullable BoardShape other) {
        return new Call(
                collective,
                rank,
                hosts,
                root,
                count,
                elementBytes,
                inPlace,
                commutative,
                repeatable,
                inputBlocks,
                outputBlocks,
                other);
    }

    public int size() {
        return hosts.ranks();
    }

    /** The bytes of {@code count} elements. */
    public long bytes() {
        return count * elementBytes;
    }

    /** The bytes of one block, or of the mean block if they are uneven, or 0 if some ranks know only their own. */
    public long agreedBytes() {
        if (collective == Collective.GATHERV
                || collective == Collective.SCATTERV
                || collective == Collective.ALLTOALLV) {
            return 0;
        }
        Extents blocks = inputBlocks != null ? inputBlocks : outputBlocks;
        return blocks == null ? bytes() : blocks.total() * elementBytes / size();
    }

    /** A rank's block in an INPUT that has one for each rank, even or not. */
    public Slice inputBlock(int owner) {
        return inputBlocks == null
                ? Slice.input(owner * count, count)
                : Slice.input(inputBlocks.offset(owner), inputBlocks.count(owner));
    }

    /** A rank's block in an OUTPUT that has one for each rank, even or not. */
    public Slice outputBlock(int owner) {
        return outputBlocks == null
                ? Slice.output(owner * count, count)
                : Slice.output(outputBlocks.offset(owner), outputBlocks.count(owner));
    }
}
