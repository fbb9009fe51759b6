package io.jmpi.patterns;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One rank's lines of a text file. The ranks divide its bytes evenly, and a line belongs to the rank in whose part it starts. */
public final class LineShare {
    private static final byte[] UTF_8_MARK = {(byte) 0xef, (byte) 0xbb, (byte) 0xbf};

    private final Comm comm;
    private final Path file;
    private final Charset charset;

    private LineShare(Comm comm, Path file, Charset charset) {
        this.comm = comm;
        this.file = file;
        this.charset = charset;
    }

    public static Stream<String> open(Comm comm, Path file, Charset charset) {
        return new LineShare(comm, file, charset).open();
    }

    private Stream<String> open() {
        // Shifted encodings, whose bytes depend on those before, cannot be read from the middle either.
        if (!charset.canEncode()
                || !Arrays.equals("\r\n".getBytes(charset), new byte[] {'\r', '\n'})
                || charset.name().contains("2022")) {
            throw error(
                    ErrorClass.ARG,
                    "text in " + charset + " cannot be divided at its line ends. Save " + file + " as UTF-8",
                    null);
        }
        long size = agreedSize();
        try {
            long textStart = charset.equals(StandardCharsets.UTF_8) && startsWithMark() ? UTF_8_MARK.length : 0;
            long partEnd = partStart(comm.rank() + 1, textStart, size);
            long start = lineStart(partStart(comm.rank(), textStart, size), textStart, partEnd);
            long end = start == partEnd ? start : lineStart(partEnd, textStart, size);
            return new Lines(bytes(start, end), start).stream();
        } catch (IOException e) {
            throw error(ErrorClass.IO, "cannot read " + file + ": " + e, e);
        }
    }

    /** Ranks that saw different files would lose lines, or read some twice. */
    private long agreedSize() {
        long size = -1;
        MpiException own = null;
        try {
            if (Files.exists(file) && !Files.isRegularFile(file)) {
                throw new IOException("it is not a regular file");
            }
            try (SeekableByteChannel channel = Files.newByteChannel(file)) {
                // The files of /proc give a size of 0, whatever they hold.
                if (channel.size() == 0 && channel.read(ByteBuffer.allocate(1)) > 0) {
                    throw new IOException("it does not tell its size");
                }
                size = channel.size();
            }
        } catch (IOException e) {
            ErrorClass kind = e instanceof NoSuchFileException
                    ? ErrorClass.NO_SUCH_FILE
                    : e instanceof AccessDeniedException ? ErrorClass.ACCESS : ErrorClass.IO;
            own = error(kind, "cannot open " + file + ": " + e, e);
        }
        long[] least = {size, -size, own == null ? comm.size() : comm.rank()};
        comm.allreduce(Buf.of(least), Op.MIN);
        if (own != null) {
            throw own;
        } else if (least[0] < 0) {
            throw error(ErrorClass.IO, "rank " + least[2] + " cannot open " + file, null);
        } else if (least[0] != -least[1]) {
            throw error(
                    ErrorClass.IO,
                    file + " has " + least[0] + " bytes on one rank, and " + -least[1] + " on another",
                    null);
        }
        return size;
    }

    private boolean startsWithMark() throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(UTF_8_MARK.length), UTF_8_MARK);
        }
    }

    private long partStart(int rank, long textStart, long size) {
        return textStart + Math.min(size - textStart, rank * Math.ceilDiv(size - textStart, comm.size()));
    }

    /** The first start of a line from the position on, or else the limit. A line ends with LF, CR or both. */
    private long lineStart(long position, long textStart, long limit) throws IOException {
        if (position == textStart || position == limit) {
            return position;
        }
        try (InputStream in = new BufferedInputStream(bytes(position - 1, limit))) {
            long at = position;
            for (int before = in.read(), next; at < limit; before = next, at++) {
                next = in.read();
                if (before == '\n' || (before == '\r' && next != '\n')) {
                    break;
                }
            }
            return at;
        }
    }

    private InputStream bytes(long start, long end) throws IOException {
        SeekableByteChannel channel = Files.newByteChannel(file).position(start);
        return new InputStream() {
            @Override
            public int read(byte[] to, int offset, int length) throws IOException {
                long left = end - channel.position();
                int read = left == 0 ? -1 : channel.read(ByteBuffer.wrap(to, offset, (int) Math.min(length, left)));
                if (read < 0 && left > 0) {
                    throw new IOException("the file has become shorter");
                }
                return read;
            }

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xff;
            }

            @Override
            public void close() throws IOException {
                channel.close();
            }
        };
    }

    private MpiException error(ErrorClass errorClass, String detail, @Nullable Throwable cause) {
        return new MpiException(errorClass, "lines", comm.rank(), -1, detail, cause);
    }

    /** Words what goes wrong while the stream is read. */
    private final class Lines extends BufferedReader {
        private final long start;

        Lines(InputStream bytes, long start) {
            super(new InputStreamReader(bytes, charset.newDecoder()));
            this.start = start;
        }

        Stream<String> stream() {
            return lines().onClose(this::close);
        }

        @Override
        public @Nullable String readLine() {
            try {
                return super.readLine();
            } catch (CharacterCodingException e) {
                throw error(
                        ErrorClass.CONVERSION,
                        file + " is not valid " + charset + " somewhere after byte " + start
                                + ". Save it as UTF-8, or pass its charset",
                        e);
            } catch (IOException e) {
                throw error(ErrorClass.IO, "cannot read " + file + ": " + e, e);
            }
        }

        @Override
        public void close() {
            try {
                super.close();
            } catch (IOException e) {
                throw error(ErrorClass.IO, "cannot close " + file + ": " + e, e);
            }
        }
    }
}
