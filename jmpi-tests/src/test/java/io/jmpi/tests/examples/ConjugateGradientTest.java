package io.jmpi.tests.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("process")
class ConjugateGradientTest {
    private static final Pattern REPORT =
            Pattern.compile("(\\d+) unknowns, (\\d+) iterations, relative residual (\\S+), largest error (\\S+)\n");
    private static final String BANNER = "%%MatrixMarket matrix coordinate real symmetric\n";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"1, SHM", "3, SHM", "2, OWN_TCP", "2, TCP", "2, SOCKETS"})
    void solvesALaplacian(int ranks, Transport transport) {
        assertSolved(400, solver(ranks, "20").transport(transport).run());
    }

    @ParameterizedTest
    @CsvSource({"SHM", "OWN_TCP", "TCP", "SOCKETS"})
    void solvesOnSixteenRanks(Transport transport) {
        Requires.longForms();
        assertSolved(400, solver(16, "20").transport(transport).run());
    }

    @Test
    void readsAnUntidyFileWithFewerRowsThanRanks() throws IOException {
        String text =
                "\uFEFF%%matrixmarket  MATRIX Coordinate Real Symmetric \r\n% a comment\r\n\r\n 2 2 3\r\n1\t1 4E0\r\n2 1 -.5\r\n\r\n2 2 +3.";
        Matcher report = assertSolved(2, solver(3, file(text)).run());
        assertEquals("2", report.group(2), "a diagonal matrix would take one iteration");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2 2 2;1 1 4;;2 2 4,5 | line 5: expected a finite number
            2 2 2;1 1 4;3 2 4    | line 4: expected a whole number from 1 to 2
            2 2 3;1 1 4;2 2 4    | line 4: the file ends after 2 of its 3 entries
            2 2 999999999        | line 2: expected a whole number from 2 to 10000000
            2 2 2;1 1 4;2 1 1    | not positive definite
            """)
    void namesWhatIsWrongWithAFile(String lines, String complaint) throws IOException {
        Outcome outcome = solver(2, file(BANNER + lines.replace(';', '\n'))).run();
        assertEquals(1, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains(complaint), outcome::toString);
    }

    private String file(String text) throws IOException {
        return Files.writeString(folder.resolve("a matrix.mtx"), text).toString();
    }

    private static Command solver(int ranks, String source) {
        return Command.jmpiexec("-n", String.valueOf(ranks), "examples/ConjugateGradient.java", source);
    }

    private static Matcher assertSolved(int unknowns, Outcome outcome) {
        Matcher report = REPORT.matcher(outcome.assertSuccess().stdout());
        assertTrue(report.matches(), outcome::toString);
        assertEquals(unknowns, Integer.parseInt(report.group(1)));
        assertTrue(Double.parseDouble(report.group(3)) <= 1e-10, outcome::toString);
        assertTrue(Double.parseDouble(report.group(4)) < 1e-6, outcome::toString);
        return report;
    }
}
