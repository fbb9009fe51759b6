package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.p2p.RandomTraffic;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** jmpiexec across hosts that are network namespaces, through a real sshd. No host can see the checkout. */
@Tag("process")
class SshTest {
    /** Prints what is left on two hosts: files, and processes of the job. */
    private static final String LEFTOVERS = """
            for host in h1 h2; do ssh $host 'find /tmp -maxdepth 1 -name "jmpiexec-*"'; done
            grep -ls JMPIEXEC_JOB= /proc/[0-9]*/environ
            """;

    @TempDir
    Path folder;

    @BeforeAll
    static void requireRig() {
        Namespaces.require();
        Requires.that(Files.isExecutable(Path.of("/usr/sbin/sshd")), "sshd");
    }

    @Test
    void randomTrafficUsesBothTransports() {
        String classes = Job.locationOf(RandomTraffic.class);
        String messages = Requires.CLUSTER ? "600" : "90";
        Outcome outcome = onFourHosts("-cp", classes, RandomTraffic.class.getName(), "1", messages, "300000");
        List<String> counters = outcome.stdout()
                .lines()
                .filter(line -> line.startsWith("rank "))
                .toList();
        assertEquals(8, counters.size(), outcome::toString);
        for (String line : counters) {
            assertTrue(line.matches(".*shm\\.bytes\\.sent=[1-9].*tcp\\.bytes\\.sent=[1-9].*"), line);
        }
    }

    @Test
    void theSolverConvergesOnATree() {
        int side = Requires.CLUSTER ? 60 : 12;
        Outcome outcome =
                onFourHosts("--fan-out", "2", "--launch-report", "examples/ConjugateGradient.java", "" + side);
        assertTrue(outcome.stderr().matches("jmpiexec: ranks=8 hosts=4 .* connections=2 .*\n"), outcome::toString);
        String report = outcome.stdout().strip();
        assertTrue(report.startsWith(side * side + " unknowns"), report);
        assertTrue(Double.parseDouble(report.substring(report.lastIndexOf(' '))) < 1e-6, report);
    }

    @Test
    void hostsNeedNotLogInToEachOther() {
        Outcome outcome = Command.jmpiexec("--fan-out", "1", "--launch-report", "-hosts", "h1,h2,h3", "hostname")
                .prefix(Checkout.file("scripts/rigs/hosts"), "--ssh-from-head", "3")
                .run()
                .assertSuccess();
        assertEquals(
                List.of("h1", "h2", "h3"), outcome.stdout().lines().sorted().toList());
        assertTrue(outcome.stderr().matches("jmpiexec: ranks=3 .* connections=3 .*\n"), outcome::toString);
    }

    /** The launcher reaches h2 and h3 only through h1, until that is lost. */
    @ParameterizedTest
    @ValueSource(strings = {"ip link set to-h1 down", "ip netns pids h1 | xargs kill -9 2>/dev/null"})
    void theHostsBelowALostOneSurvive(String loss) {
        Requires.clusterLongForms();
        Outcome outcome = inRig(Command.of("sh", "-c", """
                        bin/jmpiexec --survive --fan-out 1 -hosts h1,h2,h3 -genv JMPI_PEER_TIMEOUT 4 sh -c \
                          'touch /run/up-$PMI_RANK; until test -e /run/go; do sleep 0.1; done; hostname' >/run/output &
                        until test -e /run/up-0 -a -e /run/up-1 -a -e /run/up-2; do sleep 0.1; done
                        %s
                        touch /run/go
                        wait $!
                        echo $?
                        sort /run/output
                        while ls /run/rig/h[23]-tmp | grep -q jmpiexec-; do sleep 0.1; done
                        """.formatted(loss)), 3).run();
        assertEquals("0\nh2\nh3\n", outcome.stdout(), outcome::toString);
        assertTrue(outcome.stderr().matches("jmpiexec: rank 0 died: host h1: .*\n"), outcome::toString);
    }

    /** A host that goes down ends its processes in any order. */
    @Test
    void aHostOutlivesItsParentsSsh() {
        Requires.clusterLongForms();
        Outcome outcome = script("""
                bin/jmpiexec --survive --fan-out 1 -hosts h1,h2 sh -c \
                  'touch /run/up-$PMI_RANK; until test -e /run/go; do sleep 0.1; done; hostname' >/run/output &
                until test -e /run/up-0 -a -e /run/up-1; do sleep 0.1; done
                for pid in $(ip netns pids h1); do grep -qsx ssh /proc/$pid/comm && kill -9 $pid && echo cut; done
                touch /run/go
                wait $!
                sort /run/output
                """);
        assertEquals("cut\nh1\nh2\n", outcome.stdout(), outcome::toString);
        assertEquals("", outcome.stderr());
    }

    /** Its 192 JVMs would starve another test past its deadlines. */
    @Test
    @Tag("alone")
    void requestsGrowLinearlyUpTo64Hosts() {
        Requires.longForms();
        Outcome outcome = Command.of(Checkout.file("scripts/scale-benchmark"))
                .timeout(Duration.ofMinutes(20))
                .run()
                .assertSuccess();
        List<Long> requests = outcome.stdout()
                .lines()
                .map(line -> count(line, "requests") - count(line, "polls"))
                .toList();
        assertEquals(3, requests.size(), outcome::toString);
        // Four times the hosts.
        assertTrue(requests.getLast() <= 4.2 * requests.getFirst(), outcome::toString);
        assertTrue(outcome.stdout().matches("(?s).*ranks=128 hosts=64 .* connections=32 .*"), outcome::toString);
    }

    @Test
    void wordsAndInputReachACopiedScriptUnchanged() throws IOException {
        Path script = Files.writeString(folder.resolve("a $script"), """
                #!/bin/sh
                printf '<%s>' "$(hostname)" "$OMPI_COMM_WORLD_RANK" "$TEXT" "$@" "$(cksum)"
                test -x "$JAVA_HOME/bin/java" && echo
                """);
        assertTrue(script.toFile().setExecutable(true));
        String text = "a  b 'c' \"d\" $HOME `id` $(id) \\ ; * é";
        String input = "line\n".repeat(100_000);
        Outcome outcome = inRig(Command.jmpiexec("-hosts", "h1,h2", "-l", "--stdin", "1", "" + script, text, ""), 2)
                .env("TEXT", text)
                .stdin(input)
                .run()
                .assertSuccess();
        String words = "<" + text + "><" + text + "><><";
        assertEquals(
                List.of("[0] <h1><0>" + words + checksum("") + ">", "[1] <h2><1>" + words + checksum(input) + ">"),
                outcome.stdout().lines().sorted().toList());
    }

    @Test
    void theFirstFailureEndsTheJobEverywhere() {
        Outcome outcome = script("""
                bin/jmpiexec -hosts h1,head,h2 sh -c 'test $PMI_RANK = 2 && sleep 1 && exit 3; sleep 100 & sleep 100'
                echo $?
                """ + LEFTOVERS);
        assertEquals("3\n", outcome.stdout(), outcome::toString);
        assertEquals("jmpiexec: rank 2 exited with code 3\n", outcome.stderr());
    }

    @Test
    void agentsCleanUpAfterAKilledLauncher() {
        Outcome outcome = script("""
                bin/jmpiexec -hosts h1,h2 sh -c 'touch /run/up-$PMI_RANK; sleep 100' &
                until test -e /run/up-0 -a -e /run/up-1; do sleep 0.1; done
                leftovers() { %s }
                test -n "$(leftovers)" && echo running
                kill -9 $!
                while test -n "$(leftovers)"; do sleep 0.1; done
                echo clean
                """.formatted(LEFTOVERS));
        assertEquals("running\nclean\n", outcome.stdout(), outcome::toString);
    }

    @Test
    void aFailedSshIsNamedWithItsOwnWords() {
        Outcome outcome = script("bin/jmpiexec -hosts h1,10.77.0.254,10.77.1.1 sleep 100");
        assertEquals(1, outcome.exitCode(), outcome::toString);
        assertEquals(1, outcome.stderr().lines().count(), outcome::toString);
        assertTrue(outcome.stderr().contains("host 10.77.1.1: ssh exited with code 255"), outcome::toString);
        assertTrue(outcome.stderr().contains("Network is unreachable"), outcome::toString);
    }

    @Test
    void aTraceThatStaysOnAnotherHostIsPointedOut() {
        Outcome outcome = script(
                        "bin/jmpiexec -hosts localhost,h2 --trace " + folder.resolve("trace") + " examples/Hello.java")
                .assertSuccess();
        assertTrue(outcome.stderr().contains("lacks the files from host h2. Copy them"), outcome::toString);
    }

    @Test
    void aHostWithoutAJdkIsNamed() {
        Command command = Command.jmpiexec("-hosts", "h1", "true").prefix("1");
        for (String place : List.of(System.getProperty("java.home"), "/usr/lib/jvm", "/opt")) {
            command.prefix("--hide", place);
        }
        Outcome outcome =
                command.prefix(Checkout.file("scripts/rigs/hosts")).run().assertFailure();
        assertTrue(outcome.stderr().matches("jmpiexec: host h1: .*found no JDK .*\n"), outcome::toString);
    }

    private static long count(String report, String name) {
        return Long.parseLong(report.replaceAll(".* " + name + "=(\\d+) .*", "$1"));
    }

    private static String checksum(String input) {
        return Command.of("cksum").stdin(input).run().stdout().strip();
    }

    private static Outcome onFourHosts(String... program) {
        Command command = Command.of(program).prefix("bin/jmpiexec", "-hosts", "h1,h2,h3,h4", "-ppn", "2", "-n", "8");
        return inRig(command, 4).run().assertSuccess();
    }

    private static Outcome script(String text) {
        return inRig(Command.of("sh", "-c", text), 2).run();
    }

    private static Command inRig(Command command, int hosts) {
        return command.prefix(Checkout.file("scripts/rigs/hosts"), "--hide", "" + Checkout.root(), "" + hosts);
    }
}
