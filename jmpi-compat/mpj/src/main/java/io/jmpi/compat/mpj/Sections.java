package io.jmpi.compat.mpj;

import io.jmpi.Buf;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import mpjbuf.Buffer;
import mpjbuf.BufferOverflowException;
import mpjbuf.BufferUnderflowException;
import mpjbuf.DynamicBufferException;
import mpjbuf.SectionSizeMismatchException;
import mpjbuf.Type;
import mpjbuf.TypeMismatchException;
import mpjbuf.WrongStateException;

/**
 * The place at which the sections of one {@link Buffer} are written or read.
 *
 * <p>The bytes start with a mark, which tells them from packed data. A section is its type's code, its number of
 * elements and the elements. Each write of objects is a length and a serialized array.
 */
@SuppressWarnings("ByteBufferBackingArray") // each one wraps a whole array
public final class Sections {
    private static final long MARK = 0x8a4d504a5345439dL;
    private static final Object[] NO_OBJECTS = {};

    private boolean writing = true;
    private Type type = Type.UNDEFINED;
    private int length;
    /** While writing, the current header. While reading, the next byte. */
    private int position;

    private int remaining;
    private Object[] decoded = NO_OBJECTS;
    private int taken;

    public static boolean areIn(Buffer buffer) {
        return Math.min(buffer.getSize(), buffer.getCapacity()) >= Long.BYTES && areAt(buffer.getDynamicBuffer());
    }

    /** Whether these bytes, which are eight at least, start with the mark. */
    public static boolean areAt(byte[] bytes) {
        return ByteBuffer.wrap(bytes).getLong(0) == MARK;
    }

    public void reset(boolean forWriting) {
        writing = forWriting;
        type = Type.UNDEFINED;
        position = Long.BYTES;
        remaining = 0;
        decoded = NO_OBJECTS;
        taken = 0;
    }

    public boolean writing() {
        return writing;
    }

    public int length() {
        if (type.equals(Type.UNDEFINED)) {
            throw new WrongStateException("there is no section: call putSectionHeader or getSectionHeader first");
        }
        return length;
    }

    public int remaining() {
        require(false);
        return remaining;
    }

    public void start(Buffer buffer, Type next) {
        require(true);
        if (next.equals(Type.UNDEFINED)) {
            throw new mpjbuf.IllegalArgumentException("a section cannot be of the type UNDEFINED");
        }
        if (buffer.getSize() == 0) {
            append(buffer, Long.BYTES).putLong(MARK);
        }
        refusePacked(buffer);
        position = buffer.getSize();
        append(buffer, Buffer.SECTION_OVERHEAD).putInt(next.getCode()).putInt(0);
        type = next;
        length = 0;
    }

    public Type next(Buffer buffer) {
        require(false);
        refusePacked(buffer);
        if (remaining > 0) {
            throw new SectionSizeMismatchException(remaining + " elements of the current section have not been read");
        }
        ByteBuffer header = take(buffer, Buffer.SECTION_OVERHEAD);
        type = Type.getType(header.getInt());
        length = header.getInt();
        remaining = length;
        return type;
    }

    public void write(Buffer buffer, Type of, Buf<?> array, int start, int count) {
        require(true, of, array.count(), start, count);
        Buf<?> elements = array.slice(start, count);
        elements.pack(view(append(buffer, elements.bytes())));
        wrote(buffer, count);
    }

    public void read(Buffer buffer, Type of, Buf<?> array, int start, int count) {
        require(false, of, array.count(), start, count);
        Buf<?> elements = array.slice(start, count);
        elements.unpack(view(take(buffer, elements.bytes())));
        remaining -= count;
    }

    public void writeObjects(Buffer buffer, Object[] array, int start, int count) {
        require(true, Type.OBJECT, array.length, start, count);
        if (count == 0) {
            return;
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(Arrays.copyOfRange(array, start, start + count, Object[].class));
        } catch (IOException e) {
            throw new DynamicBufferException("an object cannot be serialized: " + e, e);
        }
        append(buffer, (long) Integer.BYTES + bytes.size()).putInt(bytes.size()).put(bytes.toByteArray());
        wrote(buffer, count);
    }

    public void readObjects(Buffer buffer, Object[] array, int start, int count) {
        require(false, Type.OBJECT, array.length, start, count);
        for (int i = 0; i < count; i++) {
            if (taken == decoded.length) {
                decoded = decode(take(buffer, take(buffer, Integer.BYTES).getInt()));
                taken = 0;
            }
            array[start + i] = decoded[taken++];
            remaining--;
        }
    }

    private static Object[] decode(ByteBuffer bytes) {
        try (ObjectInputStream in =
                new ObjectInputStream(new ByteArrayInputStream(bytes.array(), bytes.position(), bytes.remaining()))) {
            return (Object[]) in.readObject();
        } catch (IOException | ClassNotFoundException e) {
            throw new DynamicBufferException("an object cannot be deserialized: " + e, e);
        }
    }

    private void require(boolean toWrite) {
        if (writing != toWrite) {
            throw new WrongStateException(
                    toWrite
                            ? "the buffer is being read: clear it first"
                            : "the buffer is being written: commit it first");
        }
    }

    private void require(boolean toWrite, Type of, long arrayLength, int start, int count) {
        require(toWrite);
        length();
        if (type.getCode() % Type.BYTE_DYNAMIC.getCode() != of.getCode()) {
            throw new TypeMismatchException("the section holds " + type + ", not " + of);
        }
        Objects.checkFromIndexSize(start, count, arrayLength);
        if (!toWrite && count > remaining) {
            throw new SectionSizeMismatchException("the section has " + remaining + " elements left, not " + count);
        }
    }

    private static void refusePacked(Buffer buffer) {
        if (buffer.getSize() > 0 && !areIn(buffer)) {
            throw new WrongStateException("the buffer holds packed data, which does not mix with sections: use Unpack");
        }
    }

    private void wrote(Buffer buffer, int count) {
        length += count;
        ByteBuffer.wrap(buffer.getDynamicBuffer()).putInt(position + Integer.BYTES, length);
    }

    private static ByteBuffer append(Buffer buffer, long bytes) {
        int start = buffer.getSize();
        long end = start + bytes;
        if (end >= Integer.MAX_VALUE) {
            throw new BufferOverflowException(end + " bytes fit no array");
        }
        if (end > buffer.getCapacity()) {
            buffer.setDynamicBuffer(Arrays.copyOf(buffer.getDynamicBuffer(), Math.max((int) end, start + start / 2)));
        }
        buffer.setSize((int) end);
        return ByteBuffer.wrap(buffer.getDynamicBuffer(), start, (int) bytes);
    }

    private ByteBuffer take(Buffer buffer, long bytes) {
        if (bytes < 0 || position + bytes > buffer.getSize()) {
            throw new BufferUnderflowException("the buffer ends after " + buffer.getSize() + " bytes");
        }
        ByteBuffer part = ByteBuffer.wrap(buffer.getDynamicBuffer(), position, (int) bytes);
        position += (int) bytes;
        return part;
    }

    private static Buf<byte[]> view(ByteBuffer part) {
        return Buf.of(part.array()).slice(part.position(), part.remaining());
    }
}
