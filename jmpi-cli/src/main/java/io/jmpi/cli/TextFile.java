package io.jmpi.cli;

import java.io.BufferedInputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Text as editors save it. */
final class TextFile {
    private static final int MAX_MIB = 4;

    private TextFile() {}

    /** The lines of a hostfile or a configfile, which may be a pipe. */
    static List<String> lines(String name) throws Refusal {
        try (InputStream in = new BufferedInputStream(new FileInputStream(name))) {
            byte[] bytes = in.readNBytes((MAX_MIB << 20) + 1);
            if (bytes.length > MAX_MIB << 20) {
                throw Refusal.usage(name + " is larger than " + MAX_MIB + " MiB");
            }
            String text = decode(bytes);
            if (text.indexOf('\0') >= 0) {
                throw Refusal.usage(name + " is not a text file. Save it as UTF-8.");
            }
            return List.of(text.replace("\r\n", "\n").replace('\r', '\n').split("\n", -1));
        } catch (IOException e) {
            throw Refusal.usage("cannot read " + e.getMessage());
        }
    }

    static String decode(byte[] bytes) {
        if (bytes.length >= 2 && ((bytes[0] == -1 && bytes[1] == -2) || (bytes[0] == -2 && bytes[1] == -1))) {
            return new String(bytes, StandardCharsets.UTF_16);
        }
        try {
            String text = StandardCharsets.UTF_8
                    .newDecoder()
                    .decode(ByteBuffer.wrap(bytes))
                    .toString();
            return text.startsWith("\uFEFF") ? text.substring(1) : text;
        } catch (CharacterCodingException e) {
            return new String(bytes, Charset.forName("windows-1252"));
        }
    }
}
