package io.jmpi.tests.page;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Request;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tune.page.Timelines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jmpi report} on the trace of real processes. */
@Tag("process")
class TraceReportTest {
    private final Path folder;

    TraceReportTest(@TempDir Path folder) {
        this.folder = folder;
    }

    /** Each rank sends four messages of 1 KiB to the next. */
    public static final class Ring {
        private Ring() {}

        public static void main(String[] args) {
            Mpi.run(world -> {
                for (int round = 0; round < 4; round++) {
                    Request in = world.irecv(Buf.of(new byte[2048]), Comm.ANY_SOURCE, 1);
                    world.send(Buf.of(new byte[1024]), (world.rank() + 1) % world.size(), 1);
                    in.await();
                }
                world.barrier();
            });
        }
    }

    @Test
    void reportsAWholeTraceAndThenOneThatLacksARank() throws IOException {
        Command.jmpiexec("-n", "3", "--trace", "t", "-cp", System.getProperty("java.class.path"), Ring.class.getName())
                .directory(folder)
                .run()
                .assertSuccess();
        Outcome again = Command.jmpiexec("-n", "3", "--trace", "t", "Absent")
                .directory(folder)
                .run();
        assertEquals(2, again.exitCode());
        assertEquals(
                "jmpiexec: --trace: t holds a trace already; remove it, or name another folder",
                again.stderr().strip());

        Outcome whole = report("t", "--timeline", "t.json").assertSuccess();
        assertEquals("", whole.stderr());
        assertTrue(whole.stdout().contains("Point to point: 12 KiB in 12 messages."), whole::toString);
        Path page = folder.resolve("jmpi-report.html");
        assertTrue(Files.readString(page).contains("rank 2 to rank 0: 4 KiB in 4 messages"));
        Timelines timeline = Timelines.read(folder.resolve("t.json"));
        assertEquals(12, timeline.arrows().size());
        for (Timelines.Arrow arrow : timeline.arrows()) {
            assertEquals("send wait", arrow.from().name() + " " + arrow.to().name());
            assertEquals(arrow.from().thread() % 3 + 1, arrow.to().thread());
        }

        Files.delete(folder.resolve("t/rank-1.jmpitrace"));
        Outcome partial = report("t").assertSuccess();
        assertTrue(partial.stdout().contains("2 of 3 ranks"), partial::toString);
        String warning = "There is no trace of rank 1.";
        assertTrue(partial.stderr().contains(warning) && Files.readString(page).contains(warning), partial::toString);
    }

    @Test
    void refusesWhatItCannotDoAndWritesNothing() throws IOException {
        Files.createDirectory(folder.resolve("empty"));
        assertRefused("empty holds no trace", "empty");
        assertRefused("name its folder", "t/rank-0.jmpitrace");
        assertRefused("one trace at a time", "empty", "a.json");
        assertRefused("--timeline needs the folder of a trace", "a.json", "--timeline", "t.json");
        assertRefused("ends in .json", "empty", "--timeline", "rank-0.jmpitrace");
        assertFalse(Files.exists(folder.resolve("jmpi-report.html")));
    }

    private void assertRefused(String cause, String... arguments) {
        Outcome outcome = report(arguments).assertFailure();
        assertTrue(outcome.stderr().contains(cause) && !outcome.stderr().contains("\tat "), outcome::toString);
    }

    private Outcome report(String... arguments) {
        return Command.of(arguments)
                .prefix(Checkout.file("bin/jmpi"), "report")
                .directory(folder)
                .run();
    }
}
