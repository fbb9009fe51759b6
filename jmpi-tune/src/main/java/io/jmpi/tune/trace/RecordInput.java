package io.jmpi.tune.trace;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.trace.TraceFormat;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;

/** The fields of a trace file's records. Running out of bytes is an {@link EOFException}. */
final class RecordInput implements Closeable {
    private final Path path;
    private final FileChannel channel;
    private final ByteBuffer buffer = ByteBuffer.allocate(64 << 10).limit(0);
    private final long length;
    private int version;
    private long position;
    private long recordStart;
    private byte check;

    /** Reads at most {@code mostBytes}. */
    RecordInput(Path path, long mostBytes) throws IOException {
        this.path = path;
        channel = FileChannel.open(path);
        length = Math.min(mostBytes, channel.size());
    }

    void readPreamble() throws IOException {
        for (byte expected : TraceFormat.MAGIC.getBytes(US_ASCII)) {
            if (next() != expected) {
                throw new IOException(path + " is not a jmpi trace");
            }
        }
        version = next();
        if (version < 1 || version > TraceFormat.VERSION) {
            throw new IOException(path + " has trace format " + version + ", but this jmpi reads formats 1 to "
                    + TraceFormat.VERSION + "; use the jmpi that recorded it");
        }
    }

    /** The format's number, once the preamble is read. */
    int version() {
        return version;
    }

    /** The kind of the next record, or 0 if there is none. */
    int beginRecord() throws IOException {
        recordStart = position;
        check = 0;
        return position == length ? 0 : next();
    }

    void endRecord() throws IOException {
        byte expected = check;
        if ((byte) next() != expected) {
            throw damaged("a record fails its check");
        }
    }

    /** Where the latest record began. */
    long recordStart() {
        return recordStart;
    }

    /** After a zero kind come at most the bytes of one record, which a rank was storing when it died, and then zeros. */
    void checkTail(long mostRecordBytes) throws IOException {
        try {
            while (position < length) {
                if (next() != 0 && position - recordStart > mostRecordBytes) {
                    ByteBuffer kind = ByteBuffer.allocate(1);
                    channel.read(kind, recordStart);
                    if (kind.get(0) != 0) {
                        return; // the rank still runs, and has gone on since
                    }
                    throw damaged("records go on after a gap");
                }
            }
        } catch (EOFException _) {
            // The rank has just finished, and has cut the zeros off.
        }
    }

    long number() throws IOException {
        long zigzag = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int piece = next();
            zigzag |= (piece & 0x7fL) << shift;
            if (piece < 0x80) {
                return (zigzag >>> 1) ^ -(zigzag & 1);
            }
        }
        throw damaged("a number is too long");
    }

    long number(String what, long least, long most) throws IOException {
        long number = number();
        if (number < least || number > most) {
            throw damaged(what + " is " + number);
        }
        return number;
    }

    int integer(String what, int least, int most) throws IOException {
        return (int) number(what, least, most);
    }

    String text() throws IOException {
        byte[] bytes = new byte[integer("a text's length", 0, TraceFormat.MOST_TEXT_BYTES)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) next();
        }
        return new String(bytes, UTF_8);
    }

    private int next() throws IOException {
        if (!buffer.hasRemaining()) {
            channel.read(buffer.clear());
            buffer.flip();
        }
        if (position == length || !buffer.hasRemaining()) {
            throw new EOFException(path + " has become shorter");
        }
        int next = buffer.get() & 0xff;
        position++;
        check = TraceFormat.check(check, next);
        return next;
    }

    IOException damaged(String how) {
        return new IOException(path + " is damaged at byte " + recordStart + ": " + how);
    }

    @Override
    public void close() throws IOException {
        channel.close();
    }
}
