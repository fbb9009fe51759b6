package mpjbuf;

/** What {@link BufferFactory} hands out for a {@link Buffer}. It is only a size: a buffer holds its own bytes. */
public interface RawBuffer {
    /** The size that was asked for. */
    int capacity();

    /** The same as {@link #capacity()}. */
    default int getCapacity() {
        return capacity();
    }

    /** There is nothing to release. */
    default void free() {}
}
