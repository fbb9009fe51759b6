package io.jmpi.tests.survival;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lost hosts, cut networks and spawning, on three hosts that are network namespaces. */
@Tag("process")
class SurvivingHostsTest {
    private static final String OPTIONS = "-XX:TieredStopAtLevel=1 -Djmpi.fabric.interface=eth0 -Djmpi.peer-timeout=3";
    private static final String SCENARIOS = "-cp $CLASSES " + Scenarios.class.getName();

    /** Prints the job's output and exit code, and waits until its processes and files are gone from every host. */
    private static final String AWAIT_CLEAN_END = """
            wait $!
            echo "exit $?" >>/run/output
            grep -v ready /run/output | sort -u
            while grep -qs JMPIEXEC_JOB= /proc/[0-9]*/environ || ls /run/rig/h?-tmp | grep -q jmpiexec-; do
              sleep 0.1
            done
            """;

    @BeforeAll
    static void requireRig() {
        Namespaces.require();
        Requires.that(Files.isExecutable(Path.of("/usr/sbin/sshd")), "sshd");
    }

    private static Outcome inRig(String script) {
        return Command.of(Checkout.file("scripts/rigs/hosts"), "3", "bash", "-c", script)
                .env("CLASSES", Job.testClassPath())
                .timeout(Duration.ofMinutes(2))
                .run();
    }

    private static String awaitReady(int ranks) {
        return "until [ \"$(grep -cs ready /run/output)\" = " + ranks + " ]; do sleep 0.1; done\n";
    }

    /** Rank 0's host, which is the parent of h2's agent, goes once the solver is some steps in. */
    @ParameterizedTest
    @ValueSource(strings = {"ip link set to-h1 down", "ip netns pids h1 | xargs kill -9"})
    void theSolverSurvivesTheLossOfAHost(String loss) {
        Requires.longFormsIf(loss.contains("kill"));
        String usual = Command.jmpiexec("-n", "1", "examples/Heat.java", "64", "6000")
                .run()
                .assertSuccess()
                .stdout();
        Outcome outcome = inRig("""
                bin/jmpiexec --survive --fan-out 2 -hosts h1:2,h2:2,h3:2 %s examples/SurvivingHeat.java 64 6000 >/run/output &
                until ip netns exec h1 ss -tinH dst 10.77.0.2 | grep -Eq 'bytes_received:[0-9]{6}'; do sleep 0.02; done
                %s
                wait $!
                echo "exit $?"
                sort -u /run/output
                while grep -qs JMPIEXEC_JOB= /proc/[0-9]*/environ || ls /run/rig/h[23]-tmp | grep -q jmpiexec-; do sleep 0.1; done
                """.formatted(OPTIONS, loss));
        assertEquals("exit 0\n" + usual, outcome.stdout(), outcome::toString);
        assertEquals(
                2,
                outcome.stderr()
                        .lines()
                        .filter(line -> line.matches("jmpiexec: .*rank [01].*"))
                        .count(),
                outcome::toString);
    }

    /** Isolated ports of a bridge still reach the launcher, and h3. */
    @Test
    void theLauncherEndsOneSideOfACut() {
        Requires.clusterLongForms();
        Outcome outcome = inRig("bin/jmpiexec --survive -hosts h1,h2,h3 " + OPTIONS + " " + SCENARIOS
                + " cut >/run/output &\n" + awaitReady(3)
                + "for host in h1 h2; do bridge link set dev to-$host isolated on; done\n" + AWAIT_CLEAN_END);
        assertEquals("2 go on\nexit 0\nok\n", outcome.stdout(), outcome::toString);
    }

    /** Two ranks of five are cut off, and each side goes on hearing its own. */
    @Test
    void withNoLauncherOnlyTheMajorityGoesOn() {
        Outcome outcome =
                inRig("""
                export JMPI_RENDEZVOUS=h1:7000 JMPI_SIZE=5 JMPI_KEY=secret JMPI_SURVIVE=on
                CLASSES=$CLASSES:$(bin/jmpi classpath)
                hosts=(h1 h1 h2 h2 h3)
                for rank in 0 1 2 3 4; do
                  (JMPI_RANK=$rank ip netns exec ${hosts[rank]} unshare -m sh -c 'mount --bind $0 /dev/shm; exec "$@"' \\
                    "$(mkdir -p /run/shm-${hosts[rank]} && echo /run/shm-${hosts[rank]})" \\
                    %s --enable-native-access=ALL-UNNAMED %s %s cut
                  echo "rank $rank exit $?") >>/run/output &
                done
                %s
                ip link set to-h1 down
                wait
                grep -v ready /run/output | sort -u
                """.formatted(String.join(" ", Checkout.plainJvm()), OPTIONS, SCENARIOS, awaitReady(5)));
        assertEquals(
                "3 go on\nok\nrank 0 exit 1\nrank 1 exit 1\nrank 2 exit 0\nrank 3 exit 0\nrank 4 exit 0\n",
                outcome.stdout(),
                outcome::toString);
        assertTrue(outcome.stderr().contains("only a majority may go on"), outcome::toString);
    }

    @Test
    void aJobOfOneHostSpawnsOnOthers() {
        Outcome outcome = inRig("bin/jmpiexec -hosts h1 -XX:TieredStopAtLevel=1 " + SCENARIOS
                + " spawns >/run/output &\n" + AWAIT_CLEAN_END);
        assertEquals(
                Set.of("[h1, h1]", "[h1, h2, h3, h2]", "exit 0", "ok"),
                Set.copyOf(outcome.stdout().lines().toList()),
                outcome::toString);
    }
}
