package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.support.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("process")
class ConfigFileTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r", " \t\n"})
    void readsProgramsLineByLine(String lineEnd) throws IOException {
        String text = """
                \uFEFF# two programs

                -genv ALL 1
                -n 2 -env NAME "café au lait" \\
                # -env NAME other \\
                    echo a#b '$HOME' ":" # a comment
                -host b echo it\\'s "" : echo third
                """.replace("\n", lineEnd);
        String first = ": ALL=1 NAME='café au lait' echo 'a#b' '$HOME' :";
        assertEquals(
                List.of(
                        "rank 0 on a" + first,
                        "rank 1 on a" + first,
                        "rank 2 on b: ALL=1 echo 'it'\\''s' ''",
                        "rank 3 on a: ALL=1 echo third"),
                DryRun.lines(with("-n 1 -host a -configfile", text)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            true;-n x true       | line 2: -n takes a whole number
            true;;echo "a        | line 3: a " is not closed
            -wdri /tmp true      | line 1: unknown option -wdri. Did you mean -wdir?
            true;-n 2            | line 2: name a program
            echo “a b”           | typographic quote
            –n 2 true            | typographic dash
            --app other;true     | cannot name another
            ;# nothing           | names no program
            """)
    void refusesWithTheLine(String lines, String cause) throws IOException {
        DryRun.assertRefused(with("--app", lines.replace(';', '\n')), cause);
    }

    @Test
    void refusesColourCodes() throws IOException {
        DryRun.assertRefused(with("--app", "\033[32m-n 2 true"), "line 1: a control character");
    }

    @Test
    void textSurvivesAnAsciiLocale() throws IOException {
        Path file = Files.writeString(folder.resolve("job.conf"), "echo café");
        Command command = Command.jmpiexec("--app", file.toString()).env("LC_ALL", "C");
        assertEquals("café\n", command.run().assertSuccess().stdout());
    }

    @Test
    void refusesAFileWithoutEnd() {
        DryRun.assertRefused(DryRun.of("-configfile /dev/zero"), "larger than 4 MiB");
    }

    private Command with(String arguments, String text) throws IOException {
        return DryRun.of(arguments + " " + Files.writeString(folder.resolve("job.conf"), text));
    }
}
