package io.jmpi.tune.trace;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.core.schedule.Collective;
import io.jmpi.trace.Entry;
import io.jmpi.trace.TraceFormat;
import io.jmpi.trace.TraceLog;
import io.jmpi.tune.trace.Event.CollectiveCall;
import io.jmpi.tune.trace.Event.Message;
import io.jmpi.tune.trace.Event.Outcome;
import io.jmpi.tune.trace.Event.PointToPoint;
import io.jmpi.tune.trace.Event.Wait;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class RecordingTest {
    @TempDir
    Path folder;

    private Map<String, String> traced() {
        return Map.of("jmpi.trace", folder.toString());
    }

    @Test
    void threadsRecordTheirCalls() throws IOException {
        Mpi.runThreads(2, traced(), TracedProgram::everything);
        checkEverything(TraceFiles.open(folder));
    }

    static void checkEverything(Trace trace) throws IOException {
        assertEquals(List.of(), trace.warnings());
        assertEquals(2, trace.ranks().get(0).threads());
        assertFalse(trace.ranks().get(0).host().isEmpty());
        List<Event> zero = trace.load(0);
        List<Event> one = trace.load(1);
        checkMessages(zero, one);
        checkCollectives(trace, zero, one);
        assertTrue(zero.get(1).span().start() > zero.get(0).span().end(), "the pause belongs to neither call");
        assertTrue(zero.get(1).span().start() < one.get(3).span().end(), "a message is sent before it arrives");
        assertEquals(1, zero.getLast().span().thread());

        Summary summary = Summary.of(trace);
        long sent = zero.stream()
                .mapToLong(event -> event instanceof PointToPoint call && call.sent() != null
                        ? call.sent().bytes()
                        : 0)
                .sum();
        assertEquals(sent + 1000, summary.bytes()[0][1], "with the neighbour's block");
        assertTrue(summary.bytes()[1][0] < 2000);
        assertTrue(summary.ranks().get(1).waitingNanos() >= one.get(3).span().nanos());
        assertTrue(summary.collectives().stream()
                .anyMatch(use -> use.collective() == Collective.BCAST && use.sizeClass() == 32 && use.calls() == 2));
    }

    private static void checkMessages(List<Event> zero, List<Event> one) {
        assertEquals(List.of("send", "ssend", "bsend", "isend", "wait", "send"), names(zero.subList(0, 6)));
        assertEquals(new Message(1, 1, 12), ((PointToPoint) zero.get(0)).sent());
        assertTrue(((PointToPoint) zero.get(1)).synchronous());
        assertEquals(new Message(1, 3, 3), ((PointToPoint) zero.get(2)).sent());
        assertEquals(((PointToPoint) zero.get(3)).request(), ((Wait) zero.get(4)).request());

        assertEquals(
                List.of("recv", "irecv", "irecv", "wait-any", "wait", "wait", "irecv", "test", "claim", "recv", "recv"),
                names(one.subList(0, 11)));
        assertEquals(new Message(0, 1, 12), ((PointToPoint) one.get(0)).received());
        assertNull(((PointToPoint) one.get(1)).received(), "cancelled");
        assertEquals(new Message(0, 2, 2), ((PointToPoint) one.get(2)).received());
        assertEquals(((PointToPoint) one.get(2)).request(), ((Wait) one.get(3)).request());
        assertEquals(0, ((Wait) one.get(4)).request(), "timed out");
        assertTrue(((Wait) one.get(5)).cancelled());
        assertEquals(new Message(0, 3, 3), ((PointToPoint) one.get(6)).received());
        assertEquals(new Message(0, 4, 1 << 20), ((PointToPoint) one.get(9)).received());
        assertEquals(Outcome.THREW, one.get(10).span().outcome());

        Message parts = new Message(1, 6 | Integer.MIN_VALUE, 600);
        assertEquals(
                parts, named(zero, "psend-start", PointToPoint.class).getFirst().sent());
        assertEquals(
                new Message(0, parts.tag(), 600),
                named(one, "precv-start", PointToPoint.class).getFirst().received());
        PointToPoint exchange = named(one, "sendrecv", PointToPoint.class).getFirst();
        assertEquals(new Message(0, 20, 7), exchange.sent());
        assertEquals(new Message(0, 20, 7), exchange.received());
        assertNull(named(one, "send", PointToPoint.class).getFirst().sent(), "to PROC_NULL");
        PointToPoint bridged = (PointToPoint) zero.get(zero.size() - 2);
        assertEquals(new Message(1, 31, 4), bridged.sent());
        assertNotEquals(0, bridged.comm());
        assertEquals(bridged.comm(), ((PointToPoint) one.get(one.size() - 2)).comm());
    }

    private static void checkCollectives(Trace trace, List<Event> zero, List<Event> one) {
        CollectiveCall bcast = named(zero, "bcast", CollectiveCall.class).getFirst();
        assertEquals(List.of(1, 0), trace.communicators().get(bcast.comm()).members());
        assertEquals(
                bcast.comm(),
                named(one, "bcast", CollectiveCall.class).getFirst().comm());
        assertEquals(1, bcast.root());
        assertEquals(20, bcast.bytes());
        CollectiveCall sum = named(zero, "iallreduce", CollectiveCall.class).getFirst();
        assertEquals(24, sum.bytes());
        assertEquals(8, sum.elementBytes());
        List<CollectiveCall> starts = named(zero, "barrier-start", CollectiveCall.class);
        assertEquals(2, starts.stream().map(CollectiveCall::request).distinct().count());
        for (CollectiveCall start : starts) {
            assertEquals(start.request(), ((Wait) zero.get(zero.indexOf(start) + 1)).request());
        }
        CollectiveCall uneven = named(one, "exchanged", CollectiveCall.class).get(1);
        assertEquals(List.of(4L, 8L), uneven.inputBytes());
        assertEquals(List.of(8L, 8L), uneven.outputBytes());
    }

    private static List<String> names(List<Event> events) {
        return events.stream().map(event -> event.span().name()).toList();
    }

    private static <T extends Event> List<T> named(List<Event> events, String name, Class<T> type) {
        return events.stream()
                .filter(event -> event.span().name().equals(name))
                .map(type::cast)
                .toList();
    }

    @Test
    void aLongTraceLosesNothing() throws IOException {
        Mpi.runThreads(1, traced(), TracedProgram::barriers);
        assertTrue(Files.size(TraceFormat.fileOf(folder, 0)) > 512 << 10, "the window has moved");
        assertEquals(
                TracedProgram.BARRIERS,
                Summary.of(TraceFiles.open(folder)).collectives().getFirst().calls());
    }

    private static TraceLog logOfOneRank(Path file, long limit) throws IOException {
        TraceLog log = new TraceLog(file, limit, System.nanoTime());
        log.append(new Entry()
                .begin(TraceFormat.HEADER)
                .put(1)
                .put(0)
                .put(1)
                .put(0)
                .put(0)
                .put(0)
                .put("host"));
        return log;
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void onlyTheEndOfALongTraceIsMapped() throws IOException {
        Path file = TraceFormat.fileOf(folder, 0);
        TraceLog log = logOfOneRank(file, 1 << 30);
        for (int i = 0; i < 20_000; i++) {
            log.append(new Entry().begin(TraceFormat.NAME).put("n".repeat(1000)));
        }
        long windows = mappingsOf(file);
        assertTrue(windows >= 2 && windows <= 5, windows + " windows");
        log.finish();
        assertEquals(0, mappingsOf(file));
        assertTrue(Files.size(file) > 20_000_000);
        assertEquals(List.of(), TraceFiles.open(folder).warnings());
    }

    private static long mappingsOf(Path file) throws IOException {
        String name = file.toRealPath().toString();
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.endsWith(name))
                .count();
    }

    @Test
    void aFileStaysWithinItsLimit() throws IOException {
        Path file = TraceFormat.fileOf(folder, 0);
        TraceLog log = logOfOneRank(file, 100_000);
        for (int i = 0; i < 20_000; i++) {
            log.append(new Entry().begin(TraceFormat.NAME).put("a name"));
        }
        assertFalse(log.isOpen());
        assertTrue(Files.size(file) > 99_900);
        assertTrue(Files.size(file) <= 100_000);
        assertTrue(TraceFiles.open(folder).warnings().getFirst().contains("stopped early for rank 0"));
    }

    /** The tracer's frames lie between the program's and the checker's. */
    @Test
    void aCheckedJobNamesTheProgramsLines() {
        Map<String, String> settings = Map.of("jmpi.trace", folder.toString(), "jmpi.check", "on");
        MpiException found = assertThrows(
                MpiException.class,
                () -> Mpi.runThreads(2, settings, world -> world.bcast(Buf.of(new int[1]), world.rank())));
        assertTrue(String.valueOf(found.getMessage()).contains("(RecordingTest.java:"), found::toString);
    }

    @Test
    void anExistingTraceIsKept() throws IOException {
        Mpi.runThreads(2, traced(), Comm::barrier);
        Files.delete(TraceFormat.fileOf(folder, 0));
        byte[] before = Files.readAllBytes(TraceFormat.fileOf(folder, 1));
        MpiException refusal = assertThrows(MpiException.class, () -> Mpi.runThreads(1, traced(), Comm::barrier));
        assertTrue(String.valueOf(refusal.getMessage()).contains("holds a trace already"), refusal::toString);
        assertFalse(Files.exists(TraceFormat.fileOf(folder, 0)));
        assertArrayEquals(before, Files.readAllBytes(TraceFormat.fileOf(folder, 1)));
    }
}
