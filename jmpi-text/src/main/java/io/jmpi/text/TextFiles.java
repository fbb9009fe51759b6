package io.jmpi.text;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.input.XmlStreamReader;

/** Reads text as editors save it, and writes it whole or not at all. Messages of exceptions name file and cause. */
public final class TextFiles {
    /** Stands for a byte that could not be decoded. A format lets it pass in a comment, and refuses it elsewhere. */
    public static final char STRAY = '\uFDD0';

    /** The cause and the cure of that refusal. */
    public static final String NOT_UTF_8 = "a byte is not valid UTF-8. Save the file as UTF-8.";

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
        String text = decode(file, bytes);
        if (text.indexOf('\0') >= 0) {
            throw new IOException(file + " is not a text file. Save it as UTF-8.");
        }
        return text.replace("\r\n", "\n").replace('\r', '\n');
    }

    /** For formats whose comments start with #. Where a # may also be data, the caller checks what follows it. */
    public static List<String> lines(Path file, int largestMib) throws IOException {
        List<String> lines = List.of(read(file, largestMib).split("\n", -1));
        for (int i = 0; i < lines.size(); i++) {
            int stray = lines.get(i).indexOf(STRAY);
            if (stray >= 0 && lines.get(i).lastIndexOf('#', stray) < 0) {
                throw strayOn(file, i + 1);
            }
        }
        return lines;
    }

    /** For formats without comments. */
    public static void refuseStrays(Path file, String text) throws IOException {
        int stray = text.indexOf(STRAY);
        if (stray >= 0) {
            throw strayOn(file, text.substring(0, stray + 1).lines().count());
        }
    }

    public static boolean hasStray(String text) {
        return text.indexOf(STRAY) >= 0;
    }

    private static IOException strayOn(Path file, long line) {
        return new IOException(file + ", line " + line + ": " + NOT_UTF_8);
    }

    /** In the encoding of the byte order mark, or as UTF-8. */
    public static String decode(Path file, byte[] bytes) throws IOException {
        StringWriter decoded = new StringWriter(bytes.length);
        Charset encoding;
        try (XmlStreamReader reader = open(bytes)) {
            reader.transferTo(decoded);
            encoding = Charset.forName(reader.getEncoding());
        } catch (IOException e) {
            throw new IOException(file + " cannot be decoded. Save it as UTF-8.", e);
        } catch (LinkageError e) {
            throw new IOException("reading " + file + " takes Commons IO 2.12 or later on the class path: " + e, e);
        }
        String text = decoded.toString();
        // A replacement character that the file itself holds is data like any other.
        return text.indexOf('\uFFFD') < 0
                        || Arrays.equals(text.getBytes(encoding), bytes)
                        || Arrays.equals(('\uFEFF' + text).getBytes(encoding), bytes)
                ? text
                : text.replace('\uFFFD', STRAY);
    }

    /** One thread at a time: Commons IO sorts its static table of byte order marks in place, and a race can lose one for good. */
    private static synchronized XmlStreamReader open(byte[] bytes) throws IOException {
        return XmlStreamReader.builder().setByteArray(bytes).get();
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
