package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.support.FakeHost;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The host has two sockets of two NUMA nodes each, numbered 0, 1, 8 and 10, with 16 processors in each node. */
class SpreadingTest {
    private static final String ALL = "ffffffff,ffffffff";
    private static final List<Offer> CXI = offers("cxi", "cxi0", "cxi1", "cxi2", "cxi3");

    private FakeHost host;

    @BeforeEach
    void makeHost(@TempDir Path folder) {
        host = new FakeHost(folder);
        node(0, "00000000,0000ffff", "10 12 32 32");
        node(1, "00000000,ffff0000", "12 10 32 32");
        node(8, "0000ffff,00000000", "32 32 10 12");
        node(10, "ffff0000,00000000", "32 32 12 10");
        host.write("sys/devices/system/node/online", "0-1,8,10");
    }

    private void node(int number, String processors, String distances) {
        host.write("sys/devices/system/node/node" + number + "/cpumap", processors)
                .write("sys/devices/system/node/node" + number + "/distance", distances);
    }

    @Test
    void aBoundRankTakesTheDeviceOfItsNode() {
        host.cxi(0, 10, "up").cxi(1, 1, "up").cxi(2, 0, "up").cxi(3, 8, "up");
        assertEquals("cxi2 cxi2", picks(CXI, "00000000,00000002", 0, 1));
        assertEquals("cxi1 cxi1", picks(CXI, "00000000,00030000", 2, 3));
        assertEquals("cxi3", picks(CXI, "00000001,00000000", 4));
        assertEquals("cxi0", picks(CXI, "80000000,00000000", 5));
    }

    @Test
    void aNodeWithoutOneUsesItsSockets() {
        host.verbs("efa_0", "efa", 1).verbs("efa_1", "efa", 10);
        List<Offer> efa = offers("efa", "efa_0-rdm", "efa_1-rdm");
        assertEquals("efa_0-rdm efa_0-rdm", picks(efa, "00000000,00000001", 0, 1));
        assertEquals("efa_1-rdm efa_1-rdm", picks(efa, "00000001,00000000", 2, 3));
    }

    @Test
    void ranksTakeTurnsAmongTheNearest() {
        host.cxi(0, 0, "up").cxi(1, 0, "up").cxi(2, 8, "up").cxi(3, 8, "up");
        assertEquals("cxi0 cxi1 cxi2 cxi3", picks(CXI, ALL, 0, 1, 2, 3));
        // Whether the launcher fills one node first, or deals ranks out to two or four.
        assertEquals("cxi0 cxi1 cxi1 cxi0", picks(CXI, "00000000,0000ffff", 0, 1, 2, 3));
        assertEquals("cxi0 cxi1 cxi1 cxi0", picks(CXI, "00000000,0000ffff", 0, 2, 4, 6));
        assertEquals("cxi3 cxi2 cxi2 cxi3", picks(CXI, "0000ffff,00000000", 2, 6, 10, 14));
    }

    @Test
    void withoutNumaTheyTakeTurnsAmongAll() {
        host.cxi(0, -1, "up").cxi(1, -1, "up").cxi(2, -1, "up").cxi(3, -1, "up");
        assertEquals("cxi0 cxi1 cxi2 cxi3", picks(CXI, "00000000,00000001", 0, 1, 2, 3));
        assertEquals("cxi0 cxi1 cxi2 cxi3", picks(CXI, "", 0, 1, 2, 3));
    }

    @Test
    void aProviderThatSpreadsByItselfKeepsItsFirstOffer() {
        host.verbs("hfi1_0", "hfi1", 0).verbs("hfi1_1", "hfi1", 8);
        assertEquals("hfi1_0 hfi1_0", picks(offers("opx", "hfi1_0", "hfi1_1"), ALL, 0, 1));
    }

    @Test
    void verbsSpreadsOnlyWhereEveryDeviceReachesEveryOther() {
        IntStream.range(0, 4).forEach(unit -> host.verbs("mlx5_" + unit, "mlx5_core", -1));
        host.write("sys/class/infiniband/mlx5_3/ports/1/rate", "25 Gb/sec (1X EDR)");
        List<Offer> offers = List.of(
                verbs("mlx5_0", "10.1.0.1"),
                verbs("mlx5_1", "10.1.9.2"),
                verbs("mlx5_1-xrc", "10.1.9.2"),
                verbs("mlx5_2", "10.2.0.3"),
                verbs("mlx5_3", "10.1.0.4"));
        assertEquals("mlx5_0 mlx5_0", picks(offers, ALL, 0, 1));
        host.write("proc/sys/net/ipv4/conf/ib1/arp_ignore", "1");
        assertEquals("mlx5_0 mlx5_0", picks(offers, ALL, 0, 1));
        host.write("proc/sys/net/ipv4/conf/all/arp_ignore", "1");
        assertEquals("mlx5_0 mlx5_1 mlx5_1 mlx5_0", picks(offers, ALL, 0, 1, 2, 3));
    }

    /** The devices that these ranks take if they may run on these processors. The first offer is the best. */
    private String picks(List<Offer> offers, String allowed, int... localRanks) {
        host.write("proc/self/status", "Name:\tjava\nCpus_allowed:\t" + allowed + "\nCpus_allowed_list:\t0");
        Spreading spreading =
                new Spreading(files(), adapters(), address -> new Spreading.Link("ib" + address.getAddress()[3], 16));
        List<Offer> alike = spreading.alike(offers.getFirst(), offers);
        return IntStream.of(localRanks)
                .mapToObj(rank -> spreading.pick(alike, rank).device())
                .collect(Collectors.joining(" "));
    }

    private static List<Offer> offers(String provider, String... devices) {
        return Stream.of(devices)
                .map(device -> new Offer(provider, device, null))
                .toList();
    }

    private static Offer verbs(String device, String address) {
        return new Offer(Offer.VERBS, device, InetAddress.ofLiteral(address));
    }

    private Adapters adapters() {
        return new Adapters(files());
    }

    private KernelFiles files() {
        return new KernelFiles(host.root().toFile());
    }
}
