package io.jmpi.tune.trace;

import static io.jmpi.tune.trace.RecordingTest.checkEverything;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Running;
import io.jmpi.tune.trace.Event.Message;
import io.jmpi.tune.trace.Event.Outcome;
import io.jmpi.tune.trace.Event.PointToPoint;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Traces of ranks that are processes. */
@Timeout(120)
@Tag("process")
class RecordingProcessesTest {
    @TempDir
    Path folder;

    private Job job(String program) {
        return Job.of(TracedProgram.class, 2)
                .setting("jmpi.trace", folder.toString())
                .args(program);
    }

    @Test
    void processesRecordTheirCalls() throws IOException {
        job("everything").run().assertSuccess();
        checkEverything(TraceFiles.open(folder));
    }

    @Test
    void aKilledRankShowsTheCallThatItDiedIn() throws Exception {
        try (Running running = job("hang").command().start()) {
            long pid = Long.parseLong(running.awaitOutput(" waits").replaceAll("(?s).*pid (\\d+) waits.*", "$1"));
            while (TraceFiles.open(folder).ranks().get(1).events() < 2) {
                Thread.sleep(10);
            }
            assertTrue(ProcessHandle.of(pid).orElseThrow().destroyForcibly());
            running.await().assertFailure();
        }
        Trace trace = TraceFiles.open(folder);
        assertEquals(Trace.Ending.CUT_OFF, trace.ranks().get(1).ending());
        assertTrue(trace.warnings().getFirst().contains("rank 1 (in recv)"), trace.warnings()::toString);
        PointToPoint last = (PointToPoint) trace.load(1).getLast();
        assertEquals(Outcome.UNFINISHED, last.span().outcome());
        assertEquals(new Message(0, 77, 16), last.received());
    }

    /** A limit on the size of the process's files fails a write as a full disk does. */
    @Test
    void theJobGoesOnIfItsTraceCannotGrow() throws IOException {
        String limited = "ulimit -f 400 && exec \"$@\"";
        String warning = Job.of(TracedProgram.class, 1)
                .setting("jmpi.trace", folder.toString())
                .args("barriers")
                .command()
                .prefix("bash", "-c", limited, "bash")
                .run()
                .assertSuccess()
                .stderr();
        assertTrue(warning.contains("ends here, and the job goes on"), warning);
        Trace.Rank rank = TraceFiles.open(folder).ranks().getFirst();
        assertEquals(Trace.Ending.STOPPED, rank.ending());
        assertTrue(rank.events() > 1000 && rank.events() < TracedProgram.BARRIERS, rank::toString);
    }

    @Test
    void noClassOfTracingLoadsWhenItIsOff() {
        String loaded = Job.of(TracedProgram.class, 2)
                .jvmOptions("-Xlog:class+load", "-Xshare:auto") // without the AOT cache, which loads all it has
                .args("everything")
                .run()
                .assertSuccess()
                .stdout();
        assertTrue(loaded.contains("io.jmpi.core.progress.Engine "));
        assertFalse(loaded.contains("io.jmpi.trace.") || loaded.contains("io.jmpi.core.observe.Trac"));
    }

    @Test
    void onlyATracedJobNeedsTheModule() {
        String without = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !entry.contains("/jmpi-trace"))
                .collect(Collectors.joining(File.pathSeparator));
        String[] rank = Checkout.plainJvm("-cp", without, TracedProgram.class.getName(), "everything");
        Command.jmpiexec("-n", "2", "env").append(rank).run().assertSuccess();
        String said = Command.jmpiexec("-n", "2", "--trace", folder.toString(), "env")
                .append(rank)
                .run()
                .assertFailure()
                .stderr();
        assertTrue(said.contains("cannot start: jmpi.trace needs jmpi-trace, which is missing"), said);
    }
}
