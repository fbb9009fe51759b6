package io.jmpi.launch.remote;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a job costs the launcher, counted on a {@link MemoryCluster}. */
@Timeout(120)
class LaunchScaleTest {
    private static final int RANKS_PER_HOST = 32;
    private static final int FAN_OUT = 4;
    private static final int FENCES = 3;
    private static final int FILE_BYTES = 70_000;

    @TempDir
    Path folder;

    /**
     * As an MPICH program starts. Above 256 ranks, the ranks of a host divide the keys among them, which spares only
     * lookups in that host's cache.
     */
    @ParameterizedTest
    @ValueSource(ints = {256, 1024, 4096})
    void requestsGrowLinearlyThoughEveryKeyIsReadEverywhere(int size) throws IOException, InterruptedException {
        int hosts = size / RANKS_PER_HOST;
        int stride = size == 256 ? 1 : RANKS_PER_HOST;
        String file = Files.write(folder.resolve("app"), new byte[FILE_BYTES]).toString();
        MemoryCluster cluster = new MemoryCluster(hosts, RANKS_PER_HOST, FAN_OUT, List.of(file), folder, rank -> {
            rank.ask("init pmi_version=1 pmi_subversion=1");
            assertEquals("cmd=universe_size size=" + size + " rc=0", rank.ask("get_universe_size"));
            assertEquals("(vector,(0," + hosts + ",32))", rank.get("PMI_process_mapping"));
            for (int fence = 0; fence < FENCES; fence++) {
                if (fence == rank.number() % FENCES) {
                    rank.put("key-" + rank.number(), "value-" + rank.number());
                }
                assertEquals("cmd=barrier_out rc=0", rank.ask("barrier_in"));
            }
            for (int peer = rank.number() % stride; peer < size; peer += stride) {
                assertEquals("value-" + peer, rank.get("key-" + peer));
            }
            rank.ask("finalize");
        });
        cluster.run();
        assertEquals(List.of(), List.copyOf(cluster.failures));
        // A rank says init and finalize. A host tells of its first and its last entry into each fence.
        assertEquals(2L * size + 2L * FENCES * hosts, cluster.pmi.requests());
        RemoteHosts.Counts counts = cluster.remote.counts();
        // A rank exits, too. A host joins, is staged and is done.
        assertEquals(cluster.pmi.requests() + size + 3L * hosts, counts.messages());
        assertEquals(FAN_OUT, counts.connections());
        assertEquals((long) FILE_BYTES * counts.connections(), counts.copiedBytes());
        for (MemoryCluster.Host host : cluster.hosts.values()) {
            assertEquals(FILE_BYTES, Files.size(host.relay.copies.of(file)));
        }
    }

    /** As jmpi ranks leave, with no fence between the put and the gets. */
    @ParameterizedTest
    @ValueSource(ints = {256, 1024, 4096})
    void requestsGrowLinearlyThoughEveryHostAsksWhoHasFinished(int size) throws IOException, InterruptedException {
        int hosts = size / RANKS_PER_HOST;
        CountDownLatch finished = new CountDownLatch(size);
        MemoryCluster cluster = new MemoryCluster(hosts, RANKS_PER_HOST, FAN_OUT, List.of(), folder, rank -> {
            rank.put("finished-" + rank.number(), "name-" + rank.number());
            finished.countDown();
            finished.await();
            for (int peer = rank.number() % RANKS_PER_HOST; peer < size; peer += RANKS_PER_HOST) {
                assertEquals("name-" + peer, rank.get("finished-" + peer));
            }
        });
        cluster.run();
        assertEquals(List.of(), List.copyOf(cluster.failures));
        // Its put, and its first get unless the answer to another's has come by then.
        assertEquals(size, cluster.pmi.requests() - cluster.pmi.polls());
        assertTrue(cluster.pmi.polls() <= size, cluster.pmi.polls() + " gets");
    }

    /** A rank may be a script that runs one program after another. */
    @Test
    void noCacheKeepsAnEarlierProgramsValue() throws IOException, InterruptedException {
        List<CountDownLatch> finished = List.of(new CountDownLatch(4), new CountDownLatch(4));
        MemoryCluster cluster = new MemoryCluster(4, 1, 1, List.of(), folder, rank -> {
            int peer = (rank.number() + 1) % 4;
            for (int program = 0; program < finished.size(); program++) {
                rank.put("card-" + rank.number(), "of-" + program);
                rank.ask("barrier_in");
                assertEquals("of-" + program, rank.get("card-" + peer));
                assertEquals("unknown", rank.get("absent"));
                rank.ask("barrier_in");
                rank.put("finished-" + rank.number(), "of-" + program);
                finished.get(program).countDown();
                finished.get(program).await();
                // A round trip, which cannot overtake the news of the last put.
                rank.ask("finalize");
                assertEquals("of-" + program, rank.get("finished-" + peer));
            }
        });
        cluster.run();
        assertEquals(List.of(), List.copyOf(cluster.failures));
    }
}
