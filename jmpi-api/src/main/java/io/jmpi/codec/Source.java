package io.jmpi.codec;

import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;

/** Reads what a {@link Sink} wrote. It trusts no length that the remaining bytes cannot back. */
@SuppressWarnings("ByteBufferBackingArray") // the buffer is its own whole array
final class Source {
    private final InputStream in;
    private final ByteBuffer buffer;
    private long unread;

    /** The bytes that no container has claimed for its elements yet. */
    private long unclaimed;

    Source(InputStream in, long length) {
        this.in = in;
        unread = length;
        unclaimed = length;
        buffer = Sink.newBuffer(Math.clamp(length, 0, Sink.LARGEST_BUFFER)).limit(0);
    }

    long remaining() {
        return unread + buffer.remaining();
    }

    /** The buffer, holding at least this many bytes. */
    ByteBuffer next(int bytes) throws IOException {
        if (buffer.remaining() < bytes) {
            buffer.compact();
            int read = in.readNBytes(buffer.array(), buffer.position(), (int) Math.min(unread, buffer.remaining()));
            unread -= read;
            buffer.position(buffer.position() + read).flip();
            if (buffer.remaining() < bytes) {
                throw new IOException("the bytes end in the middle of a value");
            }
        }
        return buffer;
    }

    byte getByte() throws IOException {
        return next(1).get();
    }

    int getInt() throws IOException {
        return next(Integer.BYTES).getInt();
    }

    long getLong() throws IOException {
        return next(Long.BYTES).getLong();
    }

    int getCount() throws IOException {
        long count = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            byte piece = getByte();
            count |= (piece & 0x7fL) << shift;
            if (piece >= 0 && count <= Integer.MAX_VALUE) {
                return (int) count;
            }
        }
        throw new IOException("a count exceeds " + Integer.MAX_VALUE);
    }

    /** A number of elements, each of which takes at least this many bytes. */
    int getLength(int elementBytes) throws IOException {
        int length = getCount();
        if ((long) length * elementBytes > remaining()) {
            throw new IOException("a length of " + length + " exceeds the " + remaining() + " bytes that remain");
        }
        return length;
    }

    /** As {@link #getLength}, for a container. Nested ones cannot claim the same bytes, so each may be sized at once. */
    int getElements(int elementBytes) throws IOException {
        int length = getLength(elementBytes);
        unclaimed -= (long) length * elementBytes;
        if (unclaimed < 0) {
            throw new IOException("the containers have more elements than the message has bytes");
        }
        return length;
    }

    String getString() throws IOException {
        if (getByte() != 0) {
            return new String((char[]) getArray(Bulk.CHARS));
        }
        int length = getLength(1);
        if (length > buffer.capacity()) {
            return new String((byte[]) getArray(Bulk.BYTES, length), StandardCharsets.ISO_8859_1);
        }
        int start = next(length).position();
        buffer.position(start + length);
        return new String(buffer.array(), start, length, StandardCharsets.ISO_8859_1);
    }

    Object getArray(Bulk bulk) throws IOException {
        return getArray(bulk, getLength(bulk.size));
    }

    private Object getArray(Bulk bulk, int length) throws IOException {
        Object array = Array.newInstance(bulk.element, length);
        for (int done = 0; done < length; ) {
            int count = Math.min(length - done, next(bulk.size).remaining() / bulk.size);
            bulk.get(buffer, array, done, count);
            done += count;
        }
        return array;
    }
}
