package io.jmpi.core.schedule;

/**
 * Where a {@link Move} reads or writes, in elements.
 *
 * @param peer whose post it is, as a rank of the communicator; 0 in the other areas
 */
public record Place(Area area, int peer, long offset) {
    public enum Area {
        // Those of a slice. With each piece, a place in them moves on by the stride.
        INPUT,
        OUTPUT,
        SCRATCH,
        /** The post that this rank has opened for the next round. */
        DRAFT,
        /** A post of the present round, which is only read. It may be this rank's own. */
        POST
    }

    /** The start of the slice. */
    public static Place of(Slice slice) {
        Area area = slice.area() == Slice.Area.INPUT
                ? Area.INPUT
                : slice.area() == Slice.Area.OUTPUT ? Area.OUTPUT : Area.SCRATCH;
        return new Place(area, 0, slice.offset());
    }

    public static Place draft(long offset) {
        return new Place(Area.DRAFT, 0, offset);
    }

    public static Place post(int peer, long offset) {
        return new Place(Area.POST, peer, offset);
    }

    public Place plus(long elements) {
        return new Place(area, peer, offset + elements);
    }
}
