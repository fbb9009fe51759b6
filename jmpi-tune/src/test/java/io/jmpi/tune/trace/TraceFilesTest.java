package io.jmpi.tune.trace;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.trace.Entry;
import io.jmpi.trace.TraceFormat;
import io.jmpi.trace.TraceLog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class TraceFilesTest {
    @TempDir
    Path folder;

    private Path file;
    private byte[] whole;

    @BeforeEach
    void record() throws IOException {
        Mpi.runThreads(2, Map.of("jmpi.trace", folder.toString()), TracedProgram::everything);
        file = TraceFormat.fileOf(folder, 1);
        whole = Files.readAllBytes(file);
    }

    private static void assertRefused(Path trace, String words) {
        IOException refusal = assertThrows(IOException.class, () -> TraceFiles.open(trace));
        assertTrue(String.valueOf(refusal.getMessage()).contains(words), refusal::toString);
    }

    @Test
    void aFileMayEndAnywhere() throws IOException {
        long events = 0;
        for (int length = 0; length < whole.length; length++) {
            Files.write(file, Arrays.copyOf(whole, length));
            Trace trace = TraceFiles.open(folder);
            assertEquals(1, trace.warnings().size());
            assertTrue(trace.ranks().get(1).events() >= events);
            events = trace.ranks().get(1).events();
            assertEquals(events, trace.load(1).size());
        }
        assertTrue(events > 20);
    }

    @Test
    void noChangedByteGoesUnnoticed() throws IOException {
        int refused = 0;
        for (int at = 0; at < whole.length; at++) {
            byte[] changed = whole.clone();
            changed[at] = (byte) (changed[at] ^ 0x10);
            Files.write(file, changed);
            try {
                assertNotEquals(List.of(), TraceFiles.open(folder).warnings(), "byte " + at);
            } catch (IOException e) {
                assertTrue(String.valueOf(e.getMessage()).contains(file.toString()), e::toString);
                refused++;
            }
        }
        assertTrue(refused > whole.length * 0.9);
    }

    @Test
    void aMissingRankIsNamed() throws IOException {
        Files.delete(file);
        Trace trace = TraceFiles.open(folder);
        assertEquals(List.of("There is no trace of rank 1."), trace.warnings());
        assertEquals(0, Summary.of(trace).ranks().get(1).nanos());
    }

    @Test
    void otherFilesAreRefused() throws IOException {
        assertRefused(folder.resolve("absent"), "does not exist");
        assertRefused(file, "a trace is a folder");
        Path other = Files.createDirectory(folder.resolve("other"));
        assertRefused(other, "holds no trace");
        Mpi.runThreads(2, Map.of("jmpi.trace", other.toString()), Comm::barrier);
        Files.copy(TraceFormat.fileOf(other, 1), file, REPLACE_EXISTING);
        assertRefused(folder, "different jobs");
        Files.copy(TraceFormat.fileOf(folder, 0), file, REPLACE_EXISTING);
        assertRefused(folder, "holds the trace of rank 0");
        Files.writeString(file, "some text");
        assertRefused(folder, "is not a jmpi trace");
        byte[] twice = Arrays.copyOf(whole, 2 * whole.length);
        System.arraycopy(whole, 0, twice, whole.length, whole.length);
        Files.write(file, twice);
        assertRefused(folder, "is damaged");
        whole[TraceFormat.MAGIC.length()] = TraceFormat.VERSION + 1;
        Files.write(file, whole);
        assertRefused(folder, "has trace format " + (TraceFormat.VERSION + 1));
    }

    @ParameterizedTest
    @CsvSource({"3, 2, 1", "3, 25, 5", "3, 200, 10", "2, 200, 1"})
    void aSampledCallStandsForTheBoundOfItsFormatAndTime(byte version, long atMillis, long boundMillis)
            throws IOException {
        Path made = Files.createDirectory(folder.resolve("made"));
        Path only = TraceFormat.fileOf(made, 0);
        TraceLog log = new TraceLog(only, 1 << 20, System.nanoTime());
        log.append(entry(TraceFormat.HEADER, 1, 0, 1, 0, 0, 0).put("host"));
        log.append(entry(TraceFormat.COMMUNICATOR, 0, 1, 0));
        log.append(entry(TraceFormat.NAME).put("any"));
        // A long call without a line, and at once a sampled one of a microsecond.
        log.append(entry(TraceFormat.OTHER, 0, 0, 0, TraceFormat.BLOCKING, 0));
        log.append(entry(TraceFormat.END, 0, atMillis * 1_000_000 - 1000, 0, 0, TraceFormat.NOBODY));
        log.append(entry(TraceFormat.OTHER, 0, 0, 0, TraceFormat.BLOCKING, 0));
        log.append(entry(TraceFormat.END, 0, 1000, TraceFormat.HAS_LINE, 0, 0, TraceFormat.NOBODY));
        log.finish();
        byte[] bytes = Files.readAllBytes(only);
        bytes[TraceFormat.MAGIC.length()] = version;
        Files.write(only, bytes);

        Whereabouts.Line line = Whereabouts.of(TraceFiles.open(made)).lines().getFirst();
        assertEquals(boundMillis * 1_000_000, line.inCallsNanos());
    }

    private static Entry entry(int kind, long... fields) {
        Entry entry = new Entry().begin(kind);
        Arrays.stream(fields).forEach(entry::put);
        return entry;
    }

    @Test
    void clocksAreTrustedOnlyIfTheyAgree() throws IOException {
        assertEquals(List.of(0L, 30L), starts("agree", 1050));
        assertEquals(List.of(0L, 0L), starts("differ", 5_000_000));
    }

    /** Two hosts of one name. The first is in the opening collective from 1000 to 1100, the second for 80 ns. */
    private List<Long> starts(String name, long secondEnters) throws IOException {
        Path made = Files.createDirectory(folder.resolve(name));
        for (int rank = 0; rank < 2; rank++) {
            TraceLog log = new TraceLog(TraceFormat.fileOf(made, rank), 1 << 20, System.nanoTime());
            long before = rank == 0 ? 1000 : secondEnters;
            long after = rank == 0 ? 1100 : secondEnters + 80;
            log.append(
                    entry(TraceFormat.HEADER, 1, rank, 2, rank, before, after).put("twin"));
            log.finish();
        }
        List<Trace.Rank> ranks = TraceFiles.open(made).ranks();
        assertEquals("twin/1", ranks.get(1).host());
        return ranks.stream().map(Trace.Rank::start).toList();
    }
}
