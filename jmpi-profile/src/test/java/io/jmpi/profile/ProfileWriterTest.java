package io.jmpi.profile;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.text.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileWriterTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"", "plain", " a", "a\t", "\u00A0a", "a\u2003", "a #b", "\"a\"", "'a", "a\"b", "K\uFFFDln"})
    void aValueReadsBackAsItWas(String value) throws IOException {
        Map<String, String> entries = Map.of("property.x", value);
        Path file = Files.writeString(folder.resolve("p"), ProfileWriter.text(entries, List.of("two\nlines")));
        assertEquals(entries, Profile.read(file).entries());
    }

    @Test
    void savedInAnotherEncodingOnlyItsCommentsMayDiffer() throws IOException {
        Path file = folder.resolve("p");
        Files.writeString(file, ProfileWriter.text(Map.of("ranks", "2"), List.of("Köln")), ISO_8859_1);
        assertEquals(2, Profile.read(file).ranks());
        Files.writeString(file, ProfileWriter.text(Map.of("property.x", "#ö"), List.of()), ISO_8859_1);
        Exception refusal = assertThrows(IllegalArgumentException.class, () -> Profile.read(file));
        assertEquals(file + ":2: " + TextFiles.NOT_UTF_8, refusal.getMessage());
    }
}
