package io.jmpi.tests.comms;

import static io.jmpi.tests.comms.Checks.members;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Comm;
import io.jmpi.junit.MpiTest;
import org.junit.jupiter.api.Tag;

/** The host of a rank, against the system's own command. */
@Tag("process")
class HostTest {
    @MpiTest(ranks = 3)
    void oneMachineIsOneHost(Comm world) throws Exception {
        try (Comm host = world.splitByHost(-world.rank())) {
            assertArrayEquals(new int[] {2, 1, 0}, members(host, world));
        }
        if (world.rank() == 0) {
            try (var output = new ProcessBuilder("uname", "-n").start().inputReader()) {
                assertEquals(output.readLine(), world.hostName());
            }
        }
    }
}
