package mpjbuf;

import io.jmpi.Buf;
import io.jmpi.compat.mpj.Sections;
import java.util.Arrays;

/**
 * The buffer that MPJ Express programs send as {@code MPI.PACKED}. It grows as needed. It holds either what {@code Pack}
 * wrote, or sections of one type each.
 */
public class Buffer {
    /** The bytes of a section's header. */
    public static final int SECTION_OVERHEAD = 8;
    /** What MPJ Express rounds a section's length to. Programs compute capacities from it. */
    public static final int ALIGNMENT_UNIT = 8;

    private final RawBuffer memory;
    private final int offset;
    private final Sections sections = new Sections();
    private byte[] bytes;
    private int size;

    /** A buffer with room for this many bytes. */
    public Buffer(int capacity) {
        this(BufferFactory.create(capacity), 0, capacity);
    }

    /** A buffer with room for {@code capacity} bytes. The offset left room for a header, which jmpi does not need. */
    public Buffer(RawBuffer memory, int offset, int capacity) {
        if (capacity < 0) {
            throw new IllegalArgumentException("the capacity is " + capacity);
        }
        this.memory = memory;
        this.offset = offset;
        bytes = new byte[capacity];
    }

    /** What the buffer was made from, for {@link BufferFactory#destroy}. */
    public RawBuffer getStaticBuffer() {
        return memory;
    }

    /** The offset that the buffer was made with. */
    public int offset() {
        return offset;
    }

    /** The bytes that have been packed, written or received. */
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

    /** Ends writing. Sections are then read from the first. A receive does this too. */
    public void commit() {
        sections.reset(false);
    }

    /** Empties the buffer, for writing. */
    public void clear() {
        Arrays.fill(bytes, 0, Math.min(Long.BYTES, bytes.length), (byte) 0); // where sections have their mark
        size = 0;
        sections.reset(true);
    }

    /** Drops the bytes. */
    public void free() {
        bytes = new byte[0];
        clear();
    }

    /** Whether the buffer is new or cleared, and has not been committed since. */
    public boolean isWritable() {
        return sections.writing();
    }

    /** Starts a section. */
    public void putSectionHeader(Type type) {
        sections.start(this, type);
    }

    /** Moves to the next section, once the current one has been read to its end. */
    public Type getSectionHeader() {
        return sections.next(this);
    }

    /** The number of elements in the current section. */
    public int getSectionSize() {
        return sections.length();
    }

    /** The elements of the current section that have not been read. */
    public int getRemaining() {
        return sections.remaining();
    }

    /** Adds to the current section. */
    public void write(byte[] from, int start, int count) {
        sections.write(this, Type.BYTE, Buf.of(from), start, count);
    }

    /** Takes the next elements of the current section. */
    public void read(byte[] into, int start, int count) {
        sections.read(this, Type.BYTE, Buf.of(into), start, count);
    }

    /** Adds to the current section. */
    public void write(char[] from, int start, int count) {
        sections.write(this, Type.CHAR, Buf.of(from), start, count);
    }

    /** Takes the next elements of the current section. */
    public void read(char[] into, int start, int count) {
        sections.read(this, Type.CHAR, Buf.of(into), start, count);
    }

    /** Adds to the current section. */
    public void write(short[] from, int start, int count) {
        sections.write(this, Type.SHORT, Buf.of(from), start, count);
    }

    /** Takes the next elements of the current section. */
    public void read(short[] into, int start, int count) {
        sections.read(this, Type.SHORT, Buf.of(into), start, count);
    }

    /** Adds to the current section. */
    public void write(boolean[] from, int start, int count) {
        sections.write(this, Type.BOOLEAN, Buf.of(from), start, count);
    }

    /** Takes the next elements of the current section. */
    public void read(boolean[] into, int start, int count) {
        sections.read(this, Type.BOOLEAN, Buf.of(into), start, count);
    }

    /** Adds to the current section. */
    public void write(int[] from, int start, int count) {
        sections.write(this, Type.INT, Buf.of(from), start, count);
    }

    /** Takes the next elements of the current section. */
    public void read(int[] into, int start, int count) {
        sections.read(this, Type.INT, Buf.of(into), start, count);
    }

    /** Adds to the current section. */
    public void write(long[] from, int start, int count) {
        sections.write(this, Type.LONG, Buf.of(from), start, count);
    }

    /** Takes the next elements of the current section. */
    public void read(long[] into, int start, int count) {
        sections.read(this, Type.LONG, Buf.of(into), start, count);
    }

    /** Adds to the current section. */
    public void write(float[] from, int start, int count) {
        sections.write(this, Type.FLOAT, Buf.of(from), start, count);
    }

    /** Takes the next elements of the current section. */
    public void read(float[] into, int start, int count) {
        sections.read(this, Type.FLOAT, Buf.of(into), start, count);
    }

    /** Adds to the current section. */
    public void write(double[] from, int start, int count) {
        sections.write(this, Type.DOUBLE, Buf.of(from), start, count);
    }

    /** Takes the next elements of the current section. */
    public void read(double[] into, int start, int count) {
        sections.read(this, Type.DOUBLE, Buf.of(into), start, count);
    }

    /** Adds to the current section. */
    public void write(Object[] from, int start, int count) {
        sections.writeObjects(this, from, start, count);
    }

    /** Takes the next elements of the current section. */
    public void read(Object[] into, int start, int count) {
        sections.readObjects(this, into, start, count);
    }
}
