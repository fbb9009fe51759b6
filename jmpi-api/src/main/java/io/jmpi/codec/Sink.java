package io.jmpi.codec;

import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Writes numbers, strings and primitive arrays, little-endian, through a buffer. {@link Source} reads them. */
@SuppressWarnings("ByteBufferBackingArray") // the buffer is its own whole array
final class Sink {
    static final int LARGEST_BUFFER = 16 << 10;

    private final OutputStream out;
    private ByteBuffer buffer = newBuffer(128);

    Sink(OutputStream out) {
        this.out = out;
    }

    static ByteBuffer newBuffer(int capacity) {
        return ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** The buffer, with room for this many bytes. It starts small, since most objects are. */
    ByteBuffer room(int bytes) throws IOException {
        if (buffer.remaining() < bytes) {
            flush();
            if (buffer.capacity() < LARGEST_BUFFER) {
                buffer = newBuffer(Math.min(LARGEST_BUFFER, Math.max(bytes, 4 * buffer.capacity())));
            }
        }
        return buffer;
    }

    void flush() throws IOException {
        out.write(buffer.array(), 0, buffer.position());
        buffer.clear();
    }

    void putByte(int value) throws IOException {
        room(1).put((byte) value);
    }

    void putInt(int value) throws IOException {
        room(Integer.BYTES).putInt(value);
    }

    void putLong(long value) throws IOException {
        room(Long.BYTES).putLong(value);
    }

    /** Seven bits a byte, lowest first. */
    void putCount(int count) throws IOException {
        int rest = count;
        for (; rest >= 0x80; rest >>>= 7) {
            putByte(rest | 0x80);
        }
        putByte(rest);
    }

    /** Latin-1 or UTF-16, because UTF-8 would lose unpaired surrogates. */
    void putString(String text) throws IOException {
        if (text.length() < 0x80 && tryPutShort(text)) {
            return;
        }
        boolean wide = false;
        for (int i = 0; i < text.length() && !wide; i++) {
            wide = text.charAt(i) > 0xff;
        }
        putByte(wide ? 1 : 0);
        if (wide) {
            putArray(Bulk.CHARS, text.toCharArray());
        } else {
            putArray(Bulk.BYTES, text.getBytes(StandardCharsets.ISO_8859_1));
        }
    }

    /** The same bytes for a Latin-1 text whose length takes one, in one pass and with no copy. */
    private boolean tryPutShort(String text) throws IOException {
        int length = text.length();
        byte[] bytes = room(2 + length).array();
        int start = buffer.position() + 2;
        int bits = 0;
        for (int i = 0; i < length; i++) {
            char letter = text.charAt(i);
            bits |= letter;
            bytes[start + i] = (byte) letter;
        }
        if (bits <= 0xff) {
            buffer.put((byte) 0).put((byte) length).position(start + length);
        }
        return bits <= 0xff;
    }

    void putArray(Bulk bulk, Object array) throws IOException {
        int length = Array.getLength(array);
        putCount(length);
        if (array instanceof byte[] bytes && length > LARGEST_BUFFER) {
            flush();
            out.write(bytes);
            return;
        }
        for (int done = 0; done < length; ) {
            int count = Math.min(length - done, LARGEST_BUFFER / bulk.size);
            bulk.put(room(count * bulk.size), array, done, count);
            done += count;
        }
    }
}
