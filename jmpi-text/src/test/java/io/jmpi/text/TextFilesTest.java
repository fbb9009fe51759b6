package io.jmpi.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TextFilesTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"})
    void aByteOrderMarkNamesTheEncoding(String encoding) throws IOException {
        Path file = saved("\uFEFFKöln\r\nb\uFFFD\rc", Charset.forName(encoding));
        assertEquals(List.of("Köln", "b\uFFFD", "c"), TextFiles.lines(file, 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a", "Köln \uFFFD"})
    void utf8ReadsAsItIs(String text) throws IOException {
        assertEquals(List.of(text), TextFiles.lines(saved(text, UTF_8), 1));
    }

    @Test
    void aStrayByteInACommentTakesNothingWithIt() throws IOException {
        List<String> lines = TextFiles.lines(saved("a # café\nb", ISO_8859_1), 1);
        assertEquals(List.of("a # caf" + TextFiles.STRAY, "b"), lines);
    }

    @Test
    void aStrayByteInDataIsRefusedWithItsLine() throws IOException {
        Path file = saved("a\n\nö # b", ISO_8859_1);
        String message = file + ", line 3: a byte is not valid UTF-8. Save the file as UTF-8.";
        assertRefused(message, () -> TextFiles.lines(file, 1));
        assertRefused(message, () -> TextFiles.refuseStrays(file, TextFiles.read(file, 1)));
    }

    @Test
    void utf16WithoutItsMarkIsRefused() throws IOException {
        Path file = saved("node", UTF_16LE);
        assertRefused(file + " is not a text file. Save it as UTF-8.", () -> TextFiles.read(file, 1));
    }

    @Test
    void theLimitOfSizeIsExact() throws IOException {
        assertEquals(
                1 << 20, TextFiles.read(saved("a".repeat(1 << 20), UTF_8), 1).length());
        Path file = saved("a".repeat((1 << 20) + 1), UTF_8);
        assertRefused(file + " is larger than 1 MiB", () -> TextFiles.read(file, 1));
    }

    private Path saved(String text, Charset encoding) throws IOException {
        return Files.writeString(folder.resolve("file"), text, encoding);
    }

    private static void assertRefused(String message, Executable reading) {
        assertEquals(message, assertThrows(IOException.class, reading).getMessage());
    }
}
