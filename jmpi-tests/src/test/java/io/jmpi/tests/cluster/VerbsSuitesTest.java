package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.fabric.LockedMemory;
import io.jmpi.tests.rdma.RdmaChecks;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.TransportSuite;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** The tests that hold on every transport, and locked memory, on each software RDMA device and each libfabric. */
@Tag("process")
@ParameterizedClass
@CsvSource({"rxe, false", "rxe, true", "siw, false", "siw, true"})
class VerbsSuitesTest {
    /** One of the blocks in which rxm makes its buffers. */
    private static final long BLOCK_KIBIBYTES = 16 << 10;

    private final String device;
    private final boolean libfabric2;
    private VerbsGuest guest;
    private String shell;

    VerbsSuitesTest(String device, boolean libfabric2) {
        this.device = device;
        this.libfabric2 = libfabric2;
    }

    @BeforeEach
    void prepare(@TempDir Path folder) {
        Requires.clusterLongForms();
        guest = new VerbsGuest(device, folder);
        shell = VerbsGuest.library(libfabric2) + "export JMPI_TRANSPORT=fabric JMPI_FABRIC_PROVIDER=verbs\n";
    }

    @TestFactory
    List<DynamicTest> suites() throws IOException {
        List<String> main = new ArrayList<>(List.of(TransportSuite.InOneJvm.class.getName(), "/dev/shm"));
        Stream.of(TransportSuite.values()).map(TransportSuite::name).forEach(main::add);
        guest.allow(Duration.ofHours(1));
        guest.add("all suites", 1, shell, main, outcome -> {
            for (TransportSuite suite : TransportSuite.values()) {
                assertTrue(outcome.assertSuccess().stdout().contains(suite.verdict("verbs")), outcome::toString);
            }
        });
        if (guest.usesRdma()) {
            guest.add("RDMA", 2, shell, List.of(RdmaChecks.class.getName(), "device"), outcome -> {
                assertEquals(RdmaChecks.OUTPUT, outcome.assertSuccess().stdout(), outcome::toString);
            });
        }
        return guest.boot();
    }

    /** It prints the figures of docs/fabric.md. */
    @TestFactory
    List<DynamicTest> lockedMemory() throws IOException {
        List<String> oneRank = List.of(LockedMemory.OfOneRank.class.getName());
        guest.add("within 64 MiB", 2, shell + VerbsGuest.memlock(64 << 10), oneRank, outcome -> {
            assertTrue(figure(outcome, "320000 bytes: (\\d+) KiB") > BLOCK_KIBIBYTES, outcome::toString);
        });
        String growth = "and (-?\\d+) KiB for";
        guest.add("peers add nothing", 1, shell, List.of(LockedMemory.OfJobs.class.getName()), outcome -> {
            IO.print(device + ", libfabric " + (libfabric2 ? 2 : 1) + ":\n" + outcome.stdout());
            assertEquals(0, figure(outcome, growth), outcome::toString);
        });
        List<String> main = List.of(LockedMemory.OfManyPeers.class.getName());
        String ownQueues = shell + "export FI_OFI_RXM_USE_SRX=0 FI_OFI_RXM_MSG_RX_SIZE=128";
        guest.add("with rxm's usual queues they do", 1, ownQueues, main, outcome -> {
            assertTrue(figure(outcome, growth) > 2 * BLOCK_KIBIBYTES, outcome::toString);
        });
        return guest.boot();
    }

    private static long figure(Outcome outcome, String pattern) {
        Matcher matcher =
                Pattern.compile(pattern).matcher(outcome.assertSuccess().stdout());
        assertTrue(matcher.find(), outcome::toString);
        return Long.parseLong(matcher.group(1));
    }
}
