package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A file within its limit that outgrows the heap is refused for that reason. The short form scales both down. */
@Tag("process")
class SmallHeapTest {
    private static final int SCALE = Requires.ALL ? 8 : 1;

    @TempDir
    Path folder;

    @Test
    void results() throws IOException {
        write("r.json", "{\"format\":1,\"system\":{" + many(300_000, i -> "\"k" + i + "\":\"v\",") + "\"k\":\"v\"}}");
        assertRefused("read r.json", "bin/jmpi", "report", "r.json");
    }

    @Test
    void osuOutput() throws IOException {
        write("osu.txt", "# OSU MPI Latency Test\n# Size Latency (us)\n" + many(600_000, i -> i + " 1.5\n"));
        assertRefused("read osu.txt", "bin/jmpi", "report", "osu.txt");
    }

    @Test
    void schedule() throws IOException {
        String path = many(2_000_000, _ -> "200,");
        write("s.json", "{\"format\":1,\"steps\":[[{\"origin\":0,\"from\":0,\"to\":1,\"path\":[" + path + "1]}]]}");
        assertRefused("read s.json", "bin/jmpi", "simulate", "--topology", "ring:4", "--schedule", "s.json");
    }

    @Test
    void topology() throws IOException {
        write("t.txt", many(500_000, _ -> "0 1\n"));
        assertRefused("read t.txt", "bin/jmpi", "schedule", "--topology", "t.txt");
    }

    @Test
    void hostfile() throws IOException {
        write("hosts", "#\n".repeat(2_000_000) + "localhost\n");
        Outcome outcome = run(32, "bin/jmpiexec", "--dry-run", "-f", "hosts", "true");
        assertTrue(outcome.assertFailure().stderr().contains("not enough memory"), outcome::toString);
        run(256, "bin/jmpiexec", "--dry-run", "-f", "hosts", "true").assertSuccess();
    }

    /** A last line without its end is dropped only if it is torn. */
    @Test
    void journalIsLeftWhole() throws IOException {
        Files.createDirectory(folder.resolve("search"));
        Path journal = write(
                "search/journal.jsonl",
                "{\"format\":1,\"subject\":\"s\",\"more\":[" + many(1_500_000, _ -> "1,") + "1]}");
        long size = Files.size(journal);
        assertRefused("journal.jsonl", "bin/jmpi", "tune", "--output", "search", "--", "jmpiexec", "true");
        assertEquals(size, Files.size(journal));
    }

    private void assertRefused(String mention, String... words) {
        Outcome outcome = run(32 * SCALE, words).assertFailure();
        assertTrue(outcome.stderr().contains("not enough memory"), outcome::toString);
        assertTrue(outcome.stderr().contains(mention), outcome::toString);
        assertFalse(outcome.stderr().contains("\tat "), outcome::toString);
    }

    private Outcome run(int heapMib, String... words) {
        words[0] = Checkout.file(words[0]);
        return Command.of(words)
                .directory(folder)
                .env("JAVA_TOOL_OPTIONS", "-Xmx" + heapMib + "m")
                .run();
    }

    private static String many(int count, IntFunction<String> item) {
        return IntStream.range(0, count * SCALE).mapToObj(item).collect(Collectors.joining());
    }

    private Path write(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }
}
