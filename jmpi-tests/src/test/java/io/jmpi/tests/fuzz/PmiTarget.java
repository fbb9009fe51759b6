package io.jmpi.tests.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.launch.pmi.ControlService;
import io.jmpi.launch.pmi.DeathFeed;
import io.jmpi.launch.pmi.JobMonitor;
import io.jmpi.launch.pmi.PmiEvents;
import io.jmpi.launch.pmi.PmiService;
import java.util.Iterator;
import java.util.regex.Pattern;

/** Each request of a rank has exactly one outcome: a reply, an action or a failure. None leaves the rank waiting. */
final class PmiTarget implements PmiEvents, ControlService.Control {
    /** These have no outcome unless they are refused. */
    private static final Pattern NOTICE = Pattern.compile("cmd=jmpi_(piece|watch|text|state)");

    private int outcomes;
    private boolean failed;

    private PmiTarget() {}

    static boolean accepts(byte[] input) {
        PmiTarget events = new PmiTarget();
        JobMonitor monitor = new JobMonitor(1, (report, _) -> events.failed(report));
        // A rank that says it is stalled would start a thread that asks it for more.
        monitor.close();
        PmiService pmi = new PmiService("fuzz", new int[1], new int[1], events, monitor, "a program");
        ControlService service = new ControlService(pmi, new DeathFeed(), events);
        for (String line : new String(input, ISO_8859_1).split("\n", -1)) {
            events.outcomes = 0;
            service.request(0, line, reply -> {
                assertTrue(reply.startsWith("cmd=") && !reply.contains("\n"), reply);
                events.outcomes++;
            });
            if (events.outcomes > 0 || !NOTICE.matcher(line).find()) {
                assertEquals(1, events.outcomes, line);
            }
        }
        return !events.failed;
    }

    @Override
    public void survive() {
        outcomes++;
    }

    @Override
    public void accuse(int rank, String worldId, int accused, String cause) {
        outcomes++;
    }

    @Override
    public String call(int rank, String verb, Iterator<String> words) {
        if (!verb.equals("lookup")) {
            throw new IllegalArgumentException("cannot " + verb);
        }
        return words.next();
    }

    @Override
    public String reportAllWorlds() {
        throw new AssertionError("no line of a rank asks for a report");
    }

    @Override
    public void initialized(int rank) {}

    @Override
    public void enteredBarrier(int rank) {}

    @Override
    public void finalized(int rank) {}

    @Override
    public void aborted(int rank, int code) {
        outcomes++;
    }

    @Override
    public void failed(String cause) {
        assertTrue(cause.startsWith("rank 0 broke the PMI protocol"), cause);
        failed = true;
        outcomes++;
    }
}
