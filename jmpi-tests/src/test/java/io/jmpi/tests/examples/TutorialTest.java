package io.jmpi.tests.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Puts the tutorial's snippets into its first program, runs that, and expects the output that the page shows. */
@Tag("process")
class TutorialTest {
    private static final String PLACEHOLDER = "// Each snippet below goes here.";

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void snippetsPrintWhatThePageShows(Transport transport, @TempDir Path folder) throws IOException {
        String page = Files.readString(Checkout.root().resolve("docs/tutorial.md"));
        List<String> code = blocks(page, "java");
        List<String> outputs = blocks(page, "text");
        assertEquals(code.size(), outputs.size(), "every snippet is followed by its output");
        assertTrue(code.getFirst().contains(PLACEHOLDER), code::getFirst);
        String snippets =
                code.stream().skip(1).map(body -> "{\n" + body + "}\n").collect(Collectors.joining());
        Files.writeString(folder.resolve("Tutorial.java"), code.getFirst().replace(PLACEHOLDER, snippets));

        String printed = Command.jmpiexec("-n", "4", "Tutorial.java")
                .directory(folder)
                .transport(transport)
                .run()
                .assertSuccess()
                .stdout();

        assertEquals(String.join("", outputs), printed);
    }

    private static List<String> blocks(String page, String language) {
        return Pattern.compile("(?ms)^```" + language + "\\n(.*?)^```")
                .matcher(page)
                .results()
                .map((MatchResult block) -> block.group(1))
                .toList();
    }
}
