package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.FakeHost;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdaptersTest {
    private FakeHost host;

    @BeforeEach
    void makeHost(@TempDir Path folder) {
        host = new FakeHost(folder);
    }

    @Test
    void aHostWithoutDevicesCallsForNoProvider() {
        host.write("sys/class/net/eth0/operstate", "up");
        assertFalse(Adapters.exist(files()));
        assertEquals(List.of(), adapters().interconnects());
    }

    @Test
    void slingshotIsFoundWithoutInfinibandsClass() {
        host.cxi(0, 0, "up").cxi(1, 1, "down");
        assertTrue(Adapters.exist(files()));
        assertEquals(List.of(Interconnect.CXI), adapters().interconnects());
        assertEquals(
                List.of(new Adapter("cxi0", Interconnect.CXI, true, false, 0, 0)),
                adapters().usableBy(Interconnect.CXI));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mlx5_core     | [VERBS]
            bnxt_en       | [VERBS]
            efa           | [EFA]
            hfi1          | [OPX, VERBS]
            ice           | [PSM3, VERBS]
            ice mlx5_core | [VERBS]
            hfi1 ice      | [OPX, PSM3, VERBS]
            mlx5_core efa | [EFA, VERBS]
            """)
    void theDriversChooseTheProviders(String drivers, String expected) {
        for (String driver : drivers.split(" ", -1)) {
            host.verbs("rdmap" + driver.length() + driver.charAt(0), driver, 0);
        }
        assertEquals(expected, adapters().interconnects().toString());
    }

    @Test
    void intelsAdapterInIwarpModeTakesVerbs() {
        host.verbs("irdma0", "ice", 0).write("sys/class/infiniband/irdma0/node_type", "4: RNIC");
        assertEquals(
                List.of(new Adapter("irdma0", Interconnect.VERBS, true, true, 0, 200)),
                adapters().usableBy(Interconnect.VERBS));
    }

    @Test
    void aSoftwareDeviceHasNeitherDriverNorNode() {
        host.write("sys/class/infiniband/rxe0/ports/1/state", "4: ACTIVE")
                .write("sys/class/infiniband/rxe0/ports/1/rate", "2.5 Gb/sec (1X SDR)");
        assertEquals(
                List.of(new Adapter("rxe0", Interconnect.VERBS, true, false, -1, 2)),
                adapters().usableBy(Interconnect.VERBS));
    }

    @Test
    void softIwarpIsKnownByItsDescription() {
        host.verbs("iwp1", "ice", 0).verbs("iwp2", "ice", 0);
        host.write("sys/class/infiniband/iwp2/node_desc", "Software iWARP stack");
        assertFalse(adapters().isSoftIwarp(new Offer(Offer.VERBS, "iwp1", null)));
        assertTrue(adapters().isSoftIwarp(new Offer(Offer.VERBS, "iwp2", null)));
    }

    @Test
    void aDeviceThatIsDownCountsOnlyIfAllAre() {
        host.cxi(0, 0, "down");
        assertEquals(List.of(Interconnect.CXI), adapters().interconnects());
        assertExplains(Interconnect.CXI, "No port of cxi0 is active");
        host.verbs("mlx5_0", "mlx5_core", 0);
        assertEquals(List.of(Interconnect.VERBS), adapters().interconnects());
    }

    @Test
    void eachReasonForNoOfferHasItsCure() {
        assertExplains(Interconnect.CXI, "no RDMA device for cxi in /sys/class/cxi");
        host.verbs("efa_0", "efa", 0);
        assertExplains(Interconnect.EFA, "/opt/amazon/efa");
        assertExplains(Interconnect.VERBS, "no RDMA device for verbs");
        host.verbs("mlx5_0", "mlx5_core", 0);
        assertExplains(Interconnect.VERBS, "modprobe rdma_ucm");
        host.write("dev/infiniband/rdma_cm", "");
        assertExplains(Interconnect.VERBS, "no IP address for mlx5_0.");
    }

    @Test
    void anOfferBelongsToTheDeviceThatItNames() {
        host.verbs("efa_1", "efa", 0);
        Adapters adapters = adapters();
        assertEquals("efa_1", adapters.of(new Offer("efa", "efa_1-rdm", null)).name());
        assertNull(adapters.of(new Offer("efa", "efa_10-rdm", null)));
    }

    private void assertExplains(Interconnect interconnect, String phrase) {
        String reason = adapters().whyNotOffered(interconnect);
        assertTrue(reason.contains(phrase), reason);
    }

    private Adapters adapters() {
        return new Adapters(files());
    }

    private KernelFiles files() {
        return new KernelFiles(host.root().toFile());
    }
}
