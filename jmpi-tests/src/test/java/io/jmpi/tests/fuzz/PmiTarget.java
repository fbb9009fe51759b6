package io.jmpi.tests.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.launch.pmi.PmiEvents;
import io.jmpi.launch.pmi.PmiService;

/** Each line of a rank has exactly one outcome: a reply, an abort or a failure. None leaves the rank waiting. */
final class PmiTarget implements PmiEvents {
    private int outcomes;
    private boolean failed;

    private PmiTarget() {}

    static boolean accepts(byte[] input) {
        PmiTarget events = new PmiTarget();
        PmiService service = new PmiService("fuzz", new int[1], new int[1], events);
        for (String line : new String(input, ISO_8859_1).split("\n", -1)) {
            events.outcomes = 0;
            service.request(0, line, reply -> {
                assertTrue(reply.startsWith("cmd=") && !reply.contains("\n"), reply);
                events.outcomes++;
            });
            assertEquals(1, events.outcomes, line);
        }
        return !events.failed;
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
