package io.jmpi.bench.report;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.bench.result.Run;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OsuOutputTest {
    private static final Path SAMPLE = Path.of("src/test/resources/report/made-up-figures-osu.txt");
    private static final String LATENCY = "# OSU MPI Latency Test v5.8\n# Size Latency (us)\n";
    private static final String BROADCAST = "# OSU MPI Broadcast Latency Test\n# Size Avg Latency(us)\n4 1.5\n";

    private final List<String> warnings = new ArrayList<>();
    private final Path file;

    OsuOutputTest(@TempDir Path folder) {
        file = folder.resolve("osu.txt");
    }

    private List<Run> read(String text, int ranks) throws IOException {
        return ReportInputs.read(Files.writeString(file, text), ranks, warnings::add);
    }

    private static List<String> rows(Run run) {
        return run.measurements().stream()
                .map(row -> "%s %s %s %s %s %s"
                        .formatted(
                                row.benchmark(), row.ranks(), row.bytes(), row.medianMicros(), row.value(), row.unit()))
                .toList();
    }

    @Test
    void everyKindOfTableGetsTheNamesAndUnitsOfJmpiBench() throws IOException {
        String clean = Files.readString(SAMPLE);
        for (String text : List.of(
                clean,
                clean.replace("# OSU", "\033[1;32m# OSU"),
                "\uFEFF" + clean.replace("\n", " \r\n\r\n").replaceAll(" {2,}", "\t"))) {
            Run run = read(text, 0).getFirst();
            assertEquals(
                    List.of(
                            "latency 2 0 0.2 0.2 us",
                            "latency 2 4 0.25 0.25 us",
                            "latency 2 1024 2.0 2.0 us",
                            "bandwidth 2 4 0.0625 64.0 MB/s",
                            "bandwidth 2 1024 0.125 8192.0 MB/s",
                            "bibandwidth 2 1024 0.5 4096.0 MB/s",
                            "multi-bandwidth 4 1024 2.0 1024.0 MB/s",
                            "message-rate 4 1024 2.0 1000000.0 msg/s",
                            "multi-latency 4 4 0.75 0.75 us",
                            "put 2 4 0.5 0.5 us",
                            "fetch-and-op 2 8 0.6 0.6 us",
                            "allreduce 8 4 8.0 8.0 us",
                            "barrier 4 0 2.0 2.0 us",
                            "alltoall 4 4 3.0 3.0 us"),
                    rows(run));
            assertTrue(run.complete());
            assertEquals(List.of(), warnings);
        }
    }

    @Test
    void aRepeatedTestIsAnotherRun() throws IOException {
        assertEquals(
                List.of("bcast 6 4 1.5 1.5 us"),
                rows(read(BROADCAST + BROADCAST, 6).get(1)));
    }

    @Test
    void anEmptyTableMarksTheRunAndAnUnknownTestIsNamed() throws IOException {
        Run run = read(BROADCAST + "# OSU MPI Non-blocking Allreduce Latency Test\n4 1.0 2.0\n" + LATENCY, 2)
                .getFirst();
        assertEquals(List.of("bcast 2 4 1.5 1.5 us"), rows(run));
        assertFalse(run.complete());
        assertTrue(warnings.getFirst().contains("Non-blocking Allreduce"), warnings::toString);
    }

    @Test
    void whatCannotBeReadIsRefusedWithItsLine() {
        assertRefused(BROADCAST, "line 3: OSU does not print how many processes ran bcast");
        assertRefused(LATENCY + "4 1,25\n", "line 3: expected 2 columns");
        assertRefused(LATENCY + "4 1.25 7\n", "line 3: expected 2 columns");
        assertRefused(LATENCY + "4 1.25 Fail\n", "line 3: OSU's validation failed");
        assertRefused("# OSU MPI Latency Test\n4 1.25\n", "line 2: figures come before a heading");
        assertRefused("hello\n", "holds neither");
    }

    private void assertRefused(String text, String cause) {
        String message = String.valueOf(
                assertThrows(IOException.class, () -> read(text, 0)).getMessage());
        assertTrue(message.startsWith(file.toString()) && message.contains(cause), message);
    }
}
