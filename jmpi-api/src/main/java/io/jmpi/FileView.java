package io.jmpi;

import java.nio.ByteOrder;

/**
 * The part of a {@link ParallelFile} that a rank sees: copies of the file type follow each other from the displacement
 * on, and their holes are skipped.
 *
 * @param displacement where the first copy starts, in bytes
 * @param elementType the unit of positions
 * @param fileType made of whole elements, at displacements that are not negative and never decrease
 * @param order of the values in the file: {@link ByteOrder#BIG_ENDIAN} is MPI's "external32"
 */
public record FileView(long displacement, Datatype<?> elementType, Datatype<?> fileType, ByteOrder order) {
    /** A view in the machine's byte order. */
    public static FileView of(long displacement, Datatype<?> elementType, Datatype<?> fileType) {
        return new FileView(displacement, elementType, fileType, ByteOrder.nativeOrder());
    }

    /** The whole file as elements of one type, in the machine's byte order. */
    public static FileView of(Datatype<?> elementType) {
        return of(0, elementType, elementType);
    }

    /** This view in another byte order. */
    public FileView withOrder(ByteOrder order) {
        return new FileView(displacement, elementType, fileType, order);
    }
}
