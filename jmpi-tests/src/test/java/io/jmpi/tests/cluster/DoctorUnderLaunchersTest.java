package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Namespaces;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code jmpi doctor} under launchers. On a busy machine anything may be slow, so no test expects that nothing is. */
@Tag("process")
class DoctorUnderLaunchersTest {
    private static final String SECRET = "0pen5esame";

    /** Runs the doctor on all hosts, each after the shell commands in the variable of its name. */
    private static final String DOCTOR = """
            doctor() {
              bin/jmpiexec -hosts "$hosts" sh -c 'eval "$(printenv "$(hostname)")"; exec bin/jmpi doctor "$@"' sh "$@"
            }
            """;

    @TempDir
    Path folder;

    private static Command inRig(int hosts, String script, String... rigOptions) {
        Namespaces.require();
        Requires.that(Files.isExecutable(Path.of("/usr/sbin/sshd")), "sshd");
        return Command.of(Checkout.file("scripts/rigs/hosts"))
                .append(rigOptions)
                .append("" + hosts, "bash", "-ec", DOCTOR + script)
                .env("hosts", "h[1-" + hosts + "]")
                .env("JMPI_KEY", SECRET)
                .env("FI_OPX_UUID", SECRET)
                .timeout(Duration.ofMinutes(6));
    }

    /** There is one report, it has these patterns, and it holds no secret. */
    private static void assertReports(Outcome outcome, List<Integer> exitCodes, String... patterns) {
        System.out.println(outcome.stdout());
        assertTrue(exitCodes.contains(outcome.exitCode()), outcome::toString);
        String text = outcome.stdout().replaceAll("\\s+", " ");
        assertEquals(1, Pattern.compile("Measured:").matcher(text).results().count(), outcome::toString);
        for (String pattern : patterns) {
            assertTrue(Pattern.compile(pattern).matcher(text).find(), () -> "no " + pattern + " in " + outcome);
        }
        assertFalse(text.contains(SECRET) || text.contains("jmpi-port"), outcome::toString);
    }

    @Test
    void findsASlowHostASlowLinkAndALowLimit() {
        Outcome outcome = inRig(4, """
                        slow() { tc -n "$1" qdisc replace dev "$2" root tbf rate "$3" burst 16k latency 100ms; }
                        slow h4 eth0 20mbit
                        ip -n h1 link add side type veth peer name side netns h2
                        for host in 1 2; do ip -n h$host link set side up; done
                        for host in 1 2; do ip -n h$host route add 10.77.0.$((3 - host)) dev side src 10.77.0.$host; done
                        slow h1 side 20mbit
                        h3='ulimit -n 100' doctor --time 300
                        """).run();
        assertReports(
                outcome,
                List.of(3),
                "h4 is slow on 3 of 3 links: [0-9]\\.[0-9]+ MB/s out",
                "The link from h1 to h2 is slow: [0-9]\\.[0-9]+ MB/s there",
                "h3: A process may open 100 files",
                "Open files h\\[1-2,4]: .* h3: 100 ",
                "6 of 6 tried \\(100%\\)",
                "Between hosts jmpi's TCP on eth0");
    }

    @Test
    void runsOnHostsThatLackJmpiWithSeveralRanksOnEach() {
        Requires.clusterLongForms();
        Outcome outcome = inRig(
                        2,
                        "PATH=$PWD/bin:$PATH; jmpiexec -hosts h1:2,h2 -Djmpi.shm.lanes=4 jmpi doctor --time 300",
                        "--hide",
                        Checkout.root().toString())
                .run();
        assertReports(
                outcome,
                List.of(0, 3),
                "2 hosts, 3 ranks",
                "Network jmpi's TCP, on 1 link",
                "Settings jmpi.shm.lanes=4, FI_OPX_UUID");
    }

    @Test
    void timesLibfabricAndNamesTheHostWithAnotherProviderOrASlowProcessor() {
        Requires.clusterLongForms();
        Outcome outcome = inRig(4, "doctor --time 300")
                .env("JMPI_FABRIC_PROVIDER", "tcp")
                .env("JMPI_FABRIC_INTERFACE", "eth0")
                .env("h4", "export JMPI_FABRIC_PROVIDER=none JDK_JAVA_OPTIONS='-Xint -Dpassword=" + SECRET + "'")
                .run();
        assertReports(
                outcome,
                List.of(1),
                "they would use tcp\\S* on h\\[1-3], and jmpi's TCP on h4\\.",
                "Slow processor: h\\S*4",
                "Network libfabric, provider tcp\\S*, on 3 links");
    }

    @Test
    void namesAHostThatIsCutOffAndOneThatCannotRunJobs() {
        Requires.clusterLongForms();
        Outcome outcome = inRig(4, """
                        for host in 1 3 4; do ip -n h2 route add blackhole 10.77.0.$host; done
                        h4='export JMPI_SHM_DIRECTORY=/no/such/folder' doctor --time 120
                        """).run();
        assertReports(
                outcome,
                List.of(1),
                "- h4: [^:]*:.* shared memory in /no/such/folder",
                "Cut off from the other hosts: h2\\. .* gets no TCP connection",
                "Network jmpi's TCP, on 1 link");
    }

    /** A bucket that is smaller than a packet drops it, as a switch with a lower MTU does. ssh goes by a link of its own. */
    @Test
    void namesAHostThatLosesLongMessages() {
        Requires.clusterLongForms();
        Outcome outcome = inRig(3, """
                        ip link add side type veth peer name side netns h2
                        ip link set side up && ip route add 10.77.0.2 dev side src 10.77.0.254
                        ip -n h2 link set side up && ip -n h2 route add 10.77.0.254 dev side src 10.77.0.2
                        tc -n h2 qdisc replace dev eth0 root tbf rate 100mbit burst 1200 latency 100ms
                        doctor --time 120
                        """).run();
        assertReports(
                outcome,
                List.of(1),
                "Cut off from the other hosts: h2\\. .* carries short messages, but no long ones .* MTU",
                "Network jmpi's TCP, on 1 link");
    }

    @Test
    void reportsThroughTheLauncherWhenNoLinkWorks() {
        Requires.clusterLongForms();
        Outcome outcome = inRig(2, """
                        for host in 1 2; do ip -n h$host route add unreachable 10.77.0.$((3 - host)); done
                        doctor --time 90
                        """).run();
        assertReports(outcome, List.of(1), "No link works among h\\[1-2]", "On all hosts: JDK");
    }

    @Test
    void namesHostsWhoseLibfabricCrashesOrHangs() throws IOException {
        Requires.clusterLongForms();
        library("crash", "*(volatile int *) 0 = 0;");
        library("hang", "for (;;) pause();");
        Outcome outcome = inRig(4, "cp \"$libraries\"/*.so /run/rig; doctor --time 120")
                .env("libraries", folder.toString())
                .env("h1", "export JMPI_FABRIC_LIBRARY=/run/rig/crash.so")
                .env("h2", "export JMPI_FABRIC_LIBRARY=/run/rig/hang.so")
                .run();
        assertReports(
                outcome,
                List.of(1),
                "h1: The check crashed with exit code \\d+ while looking at libfabric: C \\[crash.so",
                "h2: The check hung while looking at libfabric",
                "Network jmpi's TCP, on 1 link");
    }

    /** One that runs the statement as it is loaded. */
    private void library(String name, String statement) throws IOException {
        Path source = Files.writeString(
                folder.resolve(name + ".c"),
                "#include <unistd.h>\n__attribute__((constructor)) static void load(void) { " + statement + " }\n");
        Command.of(Requires.program("cc"), "-shared", "-fPIC", "-o", folder + "/" + name + ".so", source.toString())
                .run()
                .assertSuccess();
    }

    /** The rank is stopped once it has started its probe, and so after the ranks have met. */
    @ParameterizedTest
    @EnumSource(Frozen.class)
    void namesAHostThatFreezes(Frozen frozen) {
        Requires.clusterLongForms();
        Outcome outcome = inRig(3, "doctor --time 60").env(frozen.host, """
                        (until grep -qs 'Probe[M]ain' /proc/[0-9]*/cmdline; do sleep 0.1; done; kill -STOP $$) &
                        """).run();
        assertEquals(1, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stdout().contains(frozen.message), outcome::toString);
    }

    enum Frozen {
        FIRST("h1", "h1, which writes the report, has stopped answering"),
        OTHER("h2", "- h2: No answer.");

        final String host;
        final String message;

        Frozen(String host, String message) {
            this.host = host;
            this.message = message;
        }
    }

    @Test
    void endsIfAHostNeverStarts() {
        Requires.clusterLongForms();
        Outcome outcome =
                inRig(3, "h2='exec sleep 1000' doctor --time 20").run().assertFailure();
        assertTrue(outcome.stderr().contains("waited for host h2"), outcome::toString);
        for (String phrase : List.of("h1 is ready", "h3 is ready", "not all 3 ranks have started within 20 s")) {
            assertTrue(outcome.stdout().contains(phrase), outcome::toString);
        }
    }

    @ParameterizedTest
    @EnumSource(Launchers.class)
    void reportsOnceUnderAnotherLauncher(Launchers launcher) {
        Requires.clusterLongForms();
        Outcome outcome = launcher.start(3, List.of(Checkout.file("bin/jmpi"), "doctor", "--time", "200"))
                .timeout(Duration.ofMinutes(5))
                .run();
        assertReports(
                outcome,
                List.of(0, 3),
                launcher.isSlurm() ? "2 hosts, 3 ranks.* Network jmpi's TCP, on 1 link" : "1 host, 3 ranks",
                "Cross-process copy works");
    }

    @Test
    void tasksWithoutPmiEachReportTheirHostAndAreToldTheFlag() {
        Requires.clusterLongForms();
        Outcome outcome = Launchers.inSlurm(List.of(Checkout.file("bin/jmpi"), "doctor"), "srun", "-N", "2")
                .run()
                .assertSuccess();
        assertEquals(
                2,
                Pattern.compile("On one host")
                        .matcher(outcome.stdout())
                        .results()
                        .count(),
                outcome::toString);
        assertTrue(outcome.stderr().contains("add --mpi=pmi2 to srun"), outcome::toString);
    }
}
