package io.jmpi.bench.suite;

import static io.jmpi.bench.suite.BenchmarksTest.validated;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.bench.suite.BenchmarksTest.Results;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The benchmarks in a job of processes. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("process")
class BenchmarksProcessesTest {
    @Test
    void processesHandOverResultsWithWhatTheyRanOn() throws IOException, ClassNotFoundException {
        Selection selection = validated(List.of("bcast", "get", "overlap"), 4096, "native");
        String classPath = String.join(
                ":", Job.locationOf(SuiteRank.class), Job.locationOf(Class.forName("org.HdrHistogram.Histogram")));
        List<String> words = new ArrayList<>(
                List.of("-n", "2", "-Djmpi.collective.bcast=chain", "-cp", classPath, SuiteRank.class.getName()));
        words.addAll(selection.toArguments());
        String output = Command.jmpiexec(words.toArray(String[]::new))
                .transport(Transport.TCP)
                .run()
                .assertSuccess()
                .stdout();
        Results results = new Results();
        ByteArrayOutputStream table = new ByteArrayOutputStream();
        try (Handover handover = new Handover(new PrintStream(table, true, StandardCharsets.UTF_8), results)) {
            handover.write((output + "@jmpi-bench measured {\"bench").getBytes(StandardCharsets.UTF_8));
        }

        assertEquals("fabric", results.facts.get("transport"));
        assertEquals("tcp", results.facts.get("provider"));
        assertEquals("chain", results.row("bcast").variant());
        assertEquals("", results.row("get").variant());
        assertEquals("%", results.row("overlap").unit());
        assertEquals(17, results.rows.size());
        String text = table.toString(StandardCharsets.UTF_8);
        assertTrue(text.contains("bcast (native)") && !text.contains("@"), text);
    }
}
