package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jmpi.tests.progress.OneRankAway;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;

/** Verbs on software RDMA devices. Every rank is a host of its own, and no FI_* variable is set. */
@Tag("process")
class VerbsTest {
    private static final List<String> PROBE = List.of(InterfaceProbe.class.getName());
    private static final String VERBS = "export JMPI_FABRIC_PROVIDER=verbs\n";
    private static final String NOTICE = "jmpi: using TCP although rdmavm has an RDMA device.";

    private static final String LOW_MEMLOCK = VerbsGuest.memlock(8192);

    @TempDir
    Path folder;

    @TestFactory
    List<DynamicTest> softRoceOnTwoRanks() throws IOException {
        VerbsGuest guest = new VerbsGuest("rxe", folder);
        addWorkload(guest, 2, "");
        return guest.boot();
    }

    @TestFactory
    List<DynamicTest> softRoce() throws IOException {
        return everything("rxe", false);
    }

    @TestFactory
    List<DynamicTest> softIwarp() throws IOException {
        return everything("siw", false);
    }

    @TestFactory
    List<DynamicTest> softRoceOnLibfabric2() throws IOException {
        return everything("rxe", true);
    }

    @TestFactory
    List<DynamicTest> softIwarpOnLibfabric2() throws IOException {
        return everything("siw", true);
    }

    @TestFactory
    List<DynamicTest> progressOnSoftRoce() throws IOException {
        Requires.clusterLongForms();
        VerbsGuest guest = new VerbsGuest("rxe", folder);
        addAbsence(guest, "on-demand", "progress", " progressed", OneRankAway.SCENARIOS);
        addAbsence(guest, "none", "stall", " stalled", 3);
        return guest.boot();
    }

    @TestFactory
    List<DynamicTest> troubleIsExplained() throws IOException {
        Requires.clusterLongForms();
        VerbsGuest guest = new VerbsGuest("rxe", folder);
        guest.add("low memlock, automatic", 2, LOW_MEMLOCK, PROBE, fallsBack("8192 KiB", "ulimit -l unlimited"));
        guest.add("low memlock, by name", 2, LOW_MEMLOCK + VERBS, PROBE, fails("8192 KiB", "ulimit -l unlimited"));
        String mixed = "[[ $PMI_RANK == 0 ]] || export JMPI_FABRIC_PROVIDER=tcp";
        guest.add("two providers", 2, mixed, PROBE, fails().andThen(VerbsTest::assertNamesBothProviders));
        guest.add("another interface", 2, "export JMPI_FABRIC_INTERFACE=lo", PROBE, fallsBack("rxe0 (10.77.0.1)"));
        // The last two break the guest's device.
        guest.add("no address", 2, "ip -4 addr flush dev rdma0", PROBE, fallsBack("no IP address for rxe0"));
        guest.add("link down", 2, VERBS + "ip link set rdma0 down", PROBE, fails("No port of rxe0 is active"));
        return guest.boot();
    }

    @Test
    void missingDeviceIsNamedWithTheCure() {
        String[] devices = Path.of("/sys/class/infiniband").toFile().list();
        assumeTrue(devices == null || devices.length == 0, "runs on a host without RDMA");
        Job job = Job.of(InterfaceProbe.class, 2).transport(Transport.TCP).setting("jmpi.fabric.provider", "verbs");
        fails("There is no RDMA device", "JMPI_FABRIC_PROVIDER=tcp").accept(job.run());
    }

    private List<DynamicTest> everything(String device, boolean libfabric2) throws IOException {
        Requires.clusterLongForms();
        String shell = VerbsGuest.library(libfabric2);
        VerbsGuest guest = new VerbsGuest(device, folder);
        addWorkload(guest, 4, shell);
        addWorkload(guest, 2, shell + "export JMPI_FABRIC_INTERFACE=rdma0");
        return guest.boot();
    }

    /** The provider is left to jmpi. The low eager limit makes a rendezvous of many messages, so that some are pulled. */
    private static void addWorkload(VerbsGuest guest, int ranks, String shell) {
        String settings = shell + "\nexport JMPI_FABRIC_EAGER_LIMIT=256";
        List<String> workload = List.of(VerbsWorkload.class.getName(), "/dev/shm/away-" + ranks);
        guest.add(ranks + " ranks", ranks, settings, workload, outcome -> {
            String pulled =
                    "pulled 0 of the array and " + (guest.usesRdma() ? InterfaceProbe.BYTES : 0) + " of native memory";
            assertHolds(outcome.assertSuccess(), outcome.stdout(), pulled);

            String carried = ": verbs on " + ranks + " ranks, dropped 0, sent (\\d+), pulled (\\d+)";
            Matcher traffic = find(outcome, "traffic of " + ranks * VerbsWorkload.MESSAGES + " messages" + carried);
            assertTrue(Long.parseLong(traffic.group(1)) > 100_000, outcome::toString);
            assertEquals(guest.usesRdma(), Long.parseLong(traffic.group(2)) > 0, outcome::toString);

            assertTrue(Long.parseLong(find(outcome, "solver" + carried).group(1)) > 10_000, outcome::toString);
            Matcher solution = find(outcome, "400 unknowns, .* residual (\\S+), largest error (\\S+)");
            assertTrue(Double.parseDouble(solution.group(1)) <= 1e-10, outcome::toString);
            assertTrue(Double.parseDouble(solution.group(2)) < 1e-6, outcome::toString);

            assertLines(OneRankAway.SCENARIOS, " progressed", outcome);
            assertEquals(
                    guest.usesRdma(),
                    Long.parseLong(find(outcome, "one rank away" + carried).group(2)) > 0,
                    outcome::toString);
        });
    }

    private static void addAbsence(VerbsGuest guest, String mode, String expectation, String ending, int lines) {
        List<String> main =
                List.of(OneRankAway.class.getName(), "/dev/shm/" + mode, String.valueOf(64 << 20), expectation);
        String shell = VERBS + "export JMPI_PROGRESS=" + mode;
        guest.add("progress " + mode, 4, shell, main, outcome -> assertLines(lines, ending, outcome.assertSuccess()));
    }

    private static void assertLines(int expected, String ending, Outcome outcome) {
        assertEquals(
                expected,
                outcome.stdout().lines().filter(line -> line.endsWith(ending)).count(),
                outcome::toString);
    }

    private static Matcher find(Outcome outcome, String pattern) {
        Matcher matcher = Pattern.compile(pattern).matcher(outcome.stdout());
        assertTrue(matcher.find(), () -> "expected " + pattern + " from " + outcome);
        return matcher;
    }

    private static Consumer<Outcome> fallsBack(String... phrases) {
        return outcome -> {
            assertHolds(outcome.assertSuccess(), outcome.stdout(), "tcp.connections.made=");
            assertHolds(outcome, outcome.stderr(), phrases);
            assertEquals(
                    1,
                    outcome.stderr()
                            .lines()
                            .filter(line -> line.contains(NOTICE))
                            .count(),
                    outcome::toString);
        };
    }

    /** A job that hangs ends with another status, that of {@code timeout}. */
    private static Consumer<Outcome> fails(String... phrases) {
        return outcome -> {
            assertEquals(1, outcome.exitCode(), outcome::toString);
            assertHolds(outcome, outcome.stderr(), phrases);
        };
    }

    /** Either rank may be the first to report, each from its own side. */
    private static void assertNamesBothProviders(Outcome outcome) {
        Pattern report = Pattern.compile("rank 0 failed: .*it uses tcp;ofi_rxm, but this rank uses verbs;ofi_rxm"
                + "|rank 1 failed: .*it uses verbs;ofi_rxm, but this rank uses tcp;ofi_rxm");
        assertTrue(report.matcher(outcome.stderr()).find(), outcome::toString);
    }

    private static void assertHolds(Outcome outcome, String text, String... phrases) {
        for (String phrase : phrases) {
            assertTrue(text.contains(phrase), () -> "expected \"" + phrase + "\" from " + outcome);
        }
    }
}
