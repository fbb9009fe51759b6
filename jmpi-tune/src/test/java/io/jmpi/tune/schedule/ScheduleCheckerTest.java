package io.jmpi.tune.schedule;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tune.schedule.ScheduleProblem.Pattern;
import io.jmpi.tune.topology.Topologies;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Each rule of the model, broken once on a ring of four. */
class ScheduleCheckerTest {
    private static final Transfer NEAR = move(0, 1);
    private static final Transfer FAR = move(0, 3, 2);
    private static final Transfer FORWARDED = move(1, 2);

    /** The message of CPU 0. */
    private static Transfer move(Integer... path) {
        return new Transfer(0, path[0], path[path.length - 1], List.of(path));
    }

    private static ScheduleProblem problem(Pattern pattern, boolean allPorts, List<Integer> senders)
            throws IOException {
        return new ScheduleProblem(Topologies.of("ring:4", 1, List.of()), pattern, allPorts, senders, List.of(1, 2));
    }

    private static void assertFault(String cause, ScheduleProblem problem, List<List<Transfer>> steps) {
        String fault = ScheduleChecker.fault(problem, steps).orElse("none");
        assertTrue(fault.contains(cause), fault);
        assertThrows(IllegalStateException.class, () -> new Plan(problem, steps, 0, "ports"));
    }

    @Test
    void channelsAndPortsAreExclusive() throws IOException {
        ScheduleProblem allPort = problem(Pattern.SCATTER, true, List.of(0));
        assertEquals(Optional.empty(), ScheduleChecker.fault(allPort, List.of(List.of(NEAR, FAR))));
        assertFault("0 -> 1 is used twice", allPort, List.of(List.of(NEAR, move(0, 1, 2))));
        assertFault("0 -> 2 does not exist", allPort, List.of(List.of(NEAR, move(0, 2))));
        assertFault("does not join", allPort, List.of(List.of(new Transfer(0, 0, 2, List.of(0, 1)))));
        assertFault(
                "sender has no free port", problem(Pattern.SCATTER, false, List.of(0)), List.of(List.of(NEAR, FAR)));
        assertFault(
                "receiver has no free port",
                problem(Pattern.SCATTER, false, List.of(0, 2)),
                List.of(List.of(NEAR, new Transfer(2, 2, 1, List.of(2, 1)))));
        assertThrows(IllegalStateException.class, () -> new Plan(allPort, List.of(List.of(NEAR, FAR)), 2, "cut"));
    }

    @Test
    void eachMessageArrivesOnceAndIsForwardedOnlyLaterInABroadcast() throws IOException {
        ScheduleProblem broadcast = problem(Pattern.BROADCAST, true, List.of(0));
        List<List<Transfer>> chain = List.of(List.of(NEAR), List.of(FORWARDED));
        assertEquals(Optional.empty(), ScheduleChecker.fault(broadcast, chain));
        assertFault("may not forward", problem(Pattern.SCATTER, true, List.of(0)), chain);
        assertFault("may not forward", broadcast, List.of(List.of(NEAR, FORWARDED)));
        assertFault("never reaches CPU 2", broadcast, List.of(List.of(NEAR)));
        assertFault("arrives twice", broadcast, List.of(List.of(NEAR), List.of(NEAR)));
        assertFault("has no message", broadcast, List.of(List.of(move(0, 3))));
    }
}
