package io.jmpi.core.codec;

import io.jmpi.core.memory.Memory;
import io.jmpi.datatype.Packer;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Any number of bytes, in pieces on the heap. It is filled once, by a codec or by a receive, and then only read. */
final class Chunks extends Packer {
    /** Small enough that the collector does not give a piece whole regions. */
    private static final int CHUNK_BYTES = 64 << 10;

    private final List<byte[]> chunks = new ArrayList<>();
    private long size;
    private boolean exhausted;

    long size() {
        return size;
    }

    /** Whether a received message was dropped because the heap could not hold it. */
    boolean isExhausted() {
        return exhausted;
    }

    int firstByte() {
        return size == 0 ? -1 : chunks.getFirst()[0] & 0xff;
    }

    /** What to send from. */
    Object base() {
        return chunks.size() == 1 ? chunks.getFirst() : this;
    }

    /** The chunk in which the bytes from {@code position} on, up to the chunk's end, have room. */
    private byte[] room(long position, int bytes) {
        int index = (int) (position / CHUNK_BYTES);
        int needed = within(position) + bytes;
        while (chunks.size() <= index) {
            chunks.add(new byte[index == 0 ? needed : CHUNK_BYTES]);
        }
        byte[] chunk = chunks.get(index);
        if (chunk.length < needed) {
            chunk = Arrays.copyOf(chunk, Math.clamp(2L * chunk.length, needed, CHUNK_BYTES));
            chunks.set(index, chunk);
        }
        size = Math.max(size, position + bytes);
        return chunk;
    }

    private byte[] chunkAt(long position) {
        return chunks.get((int) (position / CHUNK_BYTES));
    }

    private static int within(long position) {
        return (int) (position % CHUNK_BYTES);
    }

    private static int pieceAt(long position, long wanted) {
        return (int) Math.min(wanted, CHUNK_BYTES - within(position));
    }

    @Override
    public void pack(long position, MemorySegment to, long toOffset, long bytes) {
        for (long done = 0; done < bytes; ) {
            long at = position + done;
            int piece = pieceAt(at, bytes - done);
            MemorySegment.copy(chunkAt(at), within(at), to, ValueLayout.JAVA_BYTE, toOffset + done, piece);
            done += piece;
        }
    }

    /** It runs inside a progress step, which must go on consuming the message whatever happens. */
    @Override
    public void unpack(MemorySegment from, long fromOffset, long position, long bytes) {
        try {
            for (long done = 0; done < bytes && !exhausted; ) {
                long at = position + done;
                int piece = pieceAt(at, bytes - done);
                MemorySegment.copy(from, ValueLayout.JAVA_BYTE, fromOffset + done, room(at, piece), within(at), piece);
                done += piece;
            }
        } catch (OutOfMemoryError e) {
            exhausted = true;
            chunks.clear();
            size = 0;
        }
    }

    @Override
    public Object storage() {
        return Memory.NOTHING;
    }

    OutputStream appender() {
        return new OutputStream() {
            @Override
            public void write(int value) {
                int at = within(size);
                room(size, 1)[at] = (byte) value;
            }

            @Override
            public void write(byte[] from, int offset, int length) {
                Objects.checkFromIndexSize(offset, length, from.length);
                for (int done = 0; done < length; ) {
                    int at = within(size);
                    int piece = pieceAt(size, length - done);
                    System.arraycopy(from, offset + done, room(size, piece), at, piece);
                    done += piece;
                }
            }
        };
    }

    InputStream reader(long start) {
        return new InputStream() {
            private long position = start;

            @Override
            public int read() {
                return position >= size ? -1 : chunkAt(position)[within(position++)] & 0xff;
            }

            @Override
            public int read(byte[] to, int offset, int length) {
                Objects.checkFromIndexSize(offset, length, to.length);
                int wanted = Math.min(length, available());
                for (int done = 0; done < wanted; ) {
                    int piece = pieceAt(position, wanted - done);
                    System.arraycopy(chunkAt(position), within(position), to, offset + done, piece);
                    position += piece;
                    done += piece;
                }
                return wanted == 0 && length > 0 ? -1 : wanted;
            }

            @Override
            public int available() {
                return Math.clamp(size - position, 0, Integer.MAX_VALUE);
            }
        };
    }
}
