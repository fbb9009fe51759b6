package io.jmpi.core.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a rank makes of made-up files of /sys. */
class KernelFilesTest {
    @TempDir
    Path root;

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text + "\n");
    }

    private Locality localityOf(String allowed) {
        return Locality.of(root.toFile(), Affinity.parse(allowed));
    }

    private List<CpuQuota> quotasOf(String memberships) throws IOException {
        write("cgroup", memberships);
        return CpuQuota.of(root.resolve("cgroup").toFile(), root.toFile());
    }

    @Test
    void aRankIsInACacheOrNodeOnlyIfItCannotLeaveIt() throws IOException {
        write("cpu10/cache/index2/shared_cpu_list", "10,74");
        write("cpu10/cache/index3/shared_cpu_list", "8-15,72-79");
        write("cpu10/node1/cpulist", "4-31,68-95");
        assertEquals(new Locality(8, 4), localityOf("10,74"));
        assertEquals(new Locality(-1, 4), localityOf("10-20"));
        assertEquals(Locality.UNKNOWN, localityOf("10-40"));
        assertEquals(Locality.UNKNOWN, localityOf("11"));
    }

    @Test
    void theSecondCacheCountsWhereThereIsNoThird() throws IOException {
        write("cpu5/cache/index2/shared_cpu_list", "4-7");
        assertEquals(new Locality(4, -1), localityOf("5"));
    }

    @Test
    void allQuotasOnTheWayToTheRootCount() throws IOException {
        write("job/cpu.max", "150000 100000");
        write("job/a/cpu.max", "max 100000");
        write("job/b/cpu.max", "50000 100000");
        List<CpuQuota> inner = quotasOf("0::/job/b");
        assertEquals(List.of(500, 1500), inner.stream().map(CpuQuota::millis).toList());
        assertNotEquals(inner.getFirst().group(), inner.getLast().group());
        assertEquals(List.of(inner.getLast()), quotasOf("0::/job/a"));
        assertEquals(List.of(), quotasOf("0::/other"));
    }

    @Test
    void aContainerOfTheFirstVersionShowsItsGroupAsTheRoot() throws IOException {
        write("cpu/cpu.cfs_quota_us", "200000");
        write("cpu/cpu.cfs_period_us", "100000");
        assertEquals(
                2000,
                quotasOf("5:cpuset:/\n4:cpu,cpuacct:/docker/1f").getFirst().millis());
        write("cpu/cpu.cfs_quota_us", "-1");
        assertEquals(List.of(), quotasOf("4:cpu,cpuacct:/docker/1f"));
    }

    @Test
    void ranksThatShareTooSmallAQuotaAreCrowded() {
        List<CpuQuota> shared = List.of(new CpuQuota(1, 1500));
        assertTrue(hostWith("0-7", List.of(shared, shared)).isThrottled());
        assertFalse(hostWith("0", List.of(shared, shared)).isThrottled());

        Host uneven = hostWith("0-7", List.of(List.of(), List.of(new CpuQuota(1, 500))));
        assertTrue(uneven.isCrowded());
        assertFalse(uneven.isThrottled());

        CpuQuota first = new CpuQuota(2, 1000);
        CpuQuota second = new CpuQuota(3, 1000);
        assertFalse(hostWith("0-7", List.of(List.of(first), List.of(second))).isCrowded());
        CpuQuota parent = shared.getFirst();
        assertTrue(hostWith("0-7", List.of(List.of(first, parent), List.of(second, parent)))
                .isThrottled());
    }

    private static Host hostWith(String processors, List<List<CpuQuota>> quotas) {
        Mailbox[] mailboxes = new Mailbox[quotas.size()];
        for (int rank = 0; rank < mailboxes.length; rank++) {
            mailboxes[rank] = Mailbox.inProcess(0);
            mailboxes[rank].describeOwner(0, 0, Affinity.parse(processors));
            mailboxes[rank].describeQuotas(quotas.get(rank));
        }
        return new Host(0, mailboxes, true);
    }
}
