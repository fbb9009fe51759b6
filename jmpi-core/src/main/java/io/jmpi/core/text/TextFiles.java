package io.jmpi.core.text;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;

/** Reads text as editors save it, and writes it whole or not at all. Messages of exceptions name file and cause. */
public final class TextFiles {
    private TextFiles() {}

    /** The text of a file or a pipe, with no byte order mark and with \n for each line end. */
    public static String read(Path file, int largestMib) throws IOException {
        try {
            return readWhole(file, largestMib);
        } catch (OutOfMemoryError e) {
            throw HeapShortage.reading(file, e);
        }
    }

    private static String readWhole(Path file, int largestMib) throws IOException {
        byte[] bytes;
        try (InputStream in = new BufferedInputStream(new FileInputStream(file.toFile()))) {
            bytes = in.readNBytes((largestMib << 20) + 1);
        } catch (IOException e) {
            throw new IOException("cannot read " + e.getMessage(), e);
        }
        if (bytes.length > largestMib << 20) {
            throw new IOException(file + " is larger than " + largestMib + " MiB");
        }
        String text = decode(bytes);
        if (text.indexOf('\0') >= 0) {
            throw new IOException(file + " is not a text file. Save it as UTF-8.");
        }
        return text.replace("\r\n", "\n").replace('\r', '\n');
    }

    public static List<String> lines(Path file, int largestMib) throws IOException {
        return List.of(read(file, largestMib).split("\n", -1));
    }

    /** UTF-16 if it has the mark; else UTF-8 if it is that; else Windows-1252. */
    public static String decode(byte[] bytes) {
        if (bytes.length >= 2 && ((bytes[0] == -1 && bytes[1] == -2) || (bytes[0] == -2 && bytes[1] == -1))) {
            return new String(bytes, StandardCharsets.UTF_16);
        }
        // Only text with a replacement character needs the strict decoder, whose buffer is twice the size of the bytes.
        String lenient = new String(bytes, StandardCharsets.UTF_8);
        try {
            String text = lenient.indexOf('\uFFFD') < 0
                    ? lenient
                    : StandardCharsets.UTF_8
                            .newDecoder()
                            .decode(ByteBuffer.wrap(bytes))
                            .toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            return new String(bytes, Charset.forName("windows-1252"));
        }
    }

    public static void write(Path file, CharSequence text) throws IOException {
        Path draft = file.resolveSibling(
                "." + file.getFileName() + "." + ProcessHandle.current().pid() + ".new");
        try {
            Files.writeString(draft, text);
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
