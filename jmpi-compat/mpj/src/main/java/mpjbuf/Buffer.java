package mpjbuf;

/** The buffer that MPJ Express programs pack into and send as {@code MPI.PACKED}. It grows as needed. */
public class Buffer {
    private byte[] bytes;
    private int size;

    /** A buffer with room for this many bytes. */
    public Buffer(int capacity) {
        bytes = new byte[capacity];
    }

    /** A buffer with room for {@code capacity} bytes. The offset left room for a header, which jmpi does not need. */
    public Buffer(RawBuffer memory, int offset, int capacity) {
        this(capacity);
    }

    /** The position that the last {@code Pack} returned. */
    public int getSize() {
        return size;
    }

    /** Sets what {@link #getSize()} returns. */
    public void setSize(int size) {
        this.size = size;
    }

    /** The room in bytes. */
    public int getCapacity() {
        return bytes.length;
    }

    /** The bytes themselves, not a copy. */
    public byte[] getDynamicBuffer() {
        return bytes;
    }

    /** Replaces the bytes. */
    public void setDynamicBuffer(byte[] bytes) {
        this.bytes = bytes;
    }

    /** A buffer can be read and written at any time, so there is nothing to switch. */
    public void commit() {}

    /** Sets the size to zero. */
    public void clear() {
        size = 0;
    }

    /** Drops the bytes. */
    public void free() {
        bytes = new byte[0];
        size = 0;
    }
}
