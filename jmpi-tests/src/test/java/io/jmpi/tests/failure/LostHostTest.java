package io.jmpi.tests.failure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A killed agent and cut links, on hosts that are network namespaces. */
@Tag("process")
class LostHostTest {
    private static final String START_SLEEPERS = """
            bin/jmpiexec -hosts h1,h2 sh -c 'echo $PPID >/run/agent-$PMI_RANK; sleep 100' &
            until test -s /run/agent-0 -a -s /run/agent-1; do sleep 0.1; done
            """;

    /** Prints the job's exit code, and waits until its processes and files are gone from every host. */
    private static final String AWAIT_CLEAN_END = """
            wait $!
            echo $?
            while grep -qs JMPIEXEC_JOB= /proc/[0-9]*/environ || ls /run/rig/h?-tmp | grep -q jmpiexec-; do
              sleep 0.1
            done
            """;

    @BeforeAll
    static void requireRig() {
        Namespaces.require();
        Requires.that(Files.isExecutable(Path.of("/usr/sbin/sshd")), "sshd");
    }

    @Test
    void aKilledAgentIsNamedAndLeavesNothing() {
        Outcome outcome = inRig(START_SLEEPERS + "kill -9 $(cat /run/agent-1)\n" + AWAIT_CLEAN_END);
        assertEquals("1\n", outcome.stdout(), outcome::toString);
        assertTrue(outcome.stderr().matches("jmpiexec: host h2: .*the agent died of signal 9\n"), outcome::toString);
    }

    @Test
    void bothEndsOfACutLinkGiveUp() {
        Outcome outcome =
                inRig("export JMPI_PEER_TIMEOUT=2\n" + START_SLEEPERS + "ip link set to-h2 down\n" + AWAIT_CLEAN_END);
        assertEquals("1\n", outcome.stdout(), outcome::toString);
        assertEquals("jmpiexec: host h2: no answer for 2 s (jmpi.peer-timeout)\n", outcome.stderr());
    }

    /** Isolated ports of a bridge still reach the launcher. */
    @Test
    void ranksThatAreCutOffFromEachOtherGiveUp() {
        Requires.clusterLongForms();
        Outcome outcome = inRig("""
                bin/jmpiexec -hosts h1,h2 -Djmpi.peer-timeout=2 -Djmpi.fabric.interface=eth0 \
                  -cp '%s' '%s' >/run/output &
                until grep -qs ready /run/output; do sleep 0.1; done
                for host in h1 h2; do bridge link set dev to-$host isolated on; done
                """.formatted(Job.locationOf(Waits.class), Waits.class.getName()) + AWAIT_CLEAN_END);
        assertEquals("1\n", outcome.stdout(), outcome::toString);
        assertTrue(
                outcome.stderr().matches("(?s).*lost rank . of the world: .*no answer for 2 s.*"), outcome::toString);
    }

    private static Outcome inRig(String script) {
        return Command.of(Checkout.file("scripts/rigs/hosts"), "2", "sh", "-c", script)
                .timeout(Duration.ofSeconds(60))
                .run();
    }

    static final class Waits {
        private Waits() {}

        static void main() {
            // The ranks wait for each other. Without another thread, the launcher could end them as deadlocked first.
            Thread.ofPlatform().daemon().start(new Semaphore(0)::acquireUninterruptibly);
            Mpi.run(world -> {
                world.barrier();
                IO.println("ready");
                world.recv(new int[1], 1 - world.rank(), 0);
            });
        }
    }
}
