package io.jmpi.launch.remote;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.bootstrap.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Hosts that cannot be reached, or are lost, in a {@link MemoryCluster} of three levels. */
@Timeout(60)
class AgentTreeTest {
    private static final int HOSTS = 14;
    private static final int FAN_OUT = 2;
    private static final int ROUNDS = 12;

    @TempDir
    Path folder;

    static IntStream seeds() {
        return IntStream.range(0, 15);
    }

    /** The first victim is a child of the launcher or a grandchild, and so has hosts below it. */
    @ParameterizedTest
    @MethodSource("seeds")
    void livingHostsMissNothingWhenHostsAboveThemCrash(int seed) throws IOException, InterruptedException {
        Random random = new Random(seed);
        Map<Integer, Integer> lastRoundOfHost = new HashMap<>();
        lastRoundOfHost.put(List.of(0, 1, 4, 7, 8, 11).get(random.nextInt(6)), random.nextInt(ROUNDS));
        for (int more = random.nextInt(4); more > 0; more--) {
            lastRoundOfHost.put(random.nextInt(HOSTS), random.nextInt(ROUNDS));
        }
        Set<Integer> victims = lastRoundOfHost.keySet();
        List<Integer> living = IntStream.range(0, 2 * HOSTS)
                .filter(rank -> !victims.contains(rank / 2))
                .boxed()
                .toList();
        AtomicReference<MemoryCluster> self = new AtomicReference<>();
        MemoryCluster cluster = new MemoryCluster(HOSTS, 2, FAN_OUT, List.of(), folder, rank -> {
            for (int round = 0; round < ROUNDS; round++) {
                rank.print("round " + round);
                if (round == lastRoundOfHost.getOrDefault(rank.number() / 2, -1)) {
                    crash(Objects.requireNonNull(self.get()), rank.number() / 2);
                }
                String verb = "echo" + rank.number() + "." + round;
                assertEquals(
                        "cmd=jmpi_reply hex=" + Words.encode(List.of(verb)), rank.ask("jmpi_call hex= verb=" + verb));
                rank.put(round + "-" + rank.number(), "of-" + rank.number());
                rank.ask("barrier_in");
                for (int peer : living) {
                    assertEquals("of-" + peer, rank.get(round + "-" + peer));
                }
            }
        });
        self.set(cluster);
        cluster.remote.survive();
        cluster.run();
        assertEquals(List.of(), List.copyOf(cluster.failures));
        assertEquals(victims.stream().map(host -> "h" + host).collect(Collectors.toSet()), cluster.lostHosts);
        String all = IntStream.range(0, ROUNDS)
                .mapToObj(round -> "round " + round + "\n")
                .collect(Collectors.joining());
        for (int rank : living) {
            assertEquals(all, cluster.outputOfRank.get(rank), "rank " + rank);
        }
        assertTrue(cluster.remote.counts().connections() <= FAN_OUT + (FAN_OUT + 1) * victims.size());
    }

    @Test
    void aHostWhoseLinkAloneBreaksGoesOn() throws IOException, InterruptedException {
        AtomicReference<MemoryCluster> self = new AtomicReference<>();
        MemoryCluster cluster = new MemoryCluster(HOSTS, 1, FAN_OUT, List.of(), folder, rank -> {
            rank.ask("barrier_in");
            if (rank.number() == 2) {
                Objects.requireNonNull(Objects.requireNonNull(self.get()).hosts.get(2))
                        .severLinks();
            }
            assertEquals("cmd=barrier_out rc=0", rank.ask("barrier_in"));
        });
        self.set(cluster);
        cluster.remote.survive();
        cluster.run();
        assertEquals(List.of(), List.copyOf(cluster.failures));
        assertEquals(Set.of(), cluster.lostHosts);
        assertEquals(FAN_OUT + 1, cluster.remote.counts().connections());
    }

    @Test
    void withoutSurvivalTheHostsBelowALostOneEnd() throws IOException, InterruptedException {
        AtomicReference<MemoryCluster> self = new AtomicReference<>();
        MemoryCluster cluster = new MemoryCluster(HOSTS, 1, FAN_OUT, List.of(), folder, rank -> {
            rank.ask("barrier_in");
            if (rank.number() == 1) {
                crash(Objects.requireNonNull(self.get()), 1);
            }
            rank.ask("barrier_in");
        });
        self.set(cluster);
        cluster.run();
        assertEquals(Set.of("h1", "h2", "h3"), cluster.lostHosts);
        assertEquals(FAN_OUT, cluster.remote.counts().connections());
    }

    @Test
    void theLauncherTakesTheHostsThatAgentsCannotReach() throws IOException, InterruptedException {
        MemoryCluster cluster = new MemoryCluster(HOSTS, 1, FAN_OUT, List.of(), folder, rank -> rank.ask("barrier_in"));
        cluster.refused = target -> !target.fromLauncher();
        cluster.run();
        assertEquals(List.of(), List.copyOf(cluster.failures));
        assertEquals(HOSTS, cluster.remote.counts().connections());
    }

    @Test
    void aHostThatNobodyReachesIsNamedFirst() throws IOException, InterruptedException {
        MemoryCluster cluster = new MemoryCluster(HOSTS, 1, FAN_OUT, List.of(), folder, rank -> rank.print("ran"));
        cluster.refused = target -> target.host() == 8;
        cluster.run();
        assertEquals("host h8: refused", cluster.failures.peek());
        assertEquals(Map.of(), cluster.outputOfRank);
    }

    @Test
    void onlyTheHostThatIsStuckHoldsUpTheStart() throws IOException, InterruptedException {
        MemoryCluster cluster = new MemoryCluster(HOSTS, 1, FAN_OUT, List.of(), folder, rank -> rank.print("ran"));
        CompletableFuture<Boolean> refusal = new CompletableFuture<>();
        cluster.refused = target -> target.host() == 8 && refusal.join();
        FutureTask<Boolean> job = new FutureTask<>(() -> {
            cluster.run();
            return true;
        });
        Thread.startVirtualThread(job);
        while (!cluster.remote.unprepared().equals(List.of("h8"))) {
            Thread.sleep(10);
        }
        refusal.complete(false);
        assertTrue(assertDoesNotThrow(() -> job.get()));
        assertEquals(List.of(), cluster.remote.unprepared());
        assertEquals(HOSTS, cluster.outputOfRank.size());
    }

    @Test
    void aHostGetsNoFileThatIsNotTheJobs() throws IOException, InterruptedException {
        String other = Files.writeString(folder.resolve("other"), "private").toString();
        AtomicReference<MemoryCluster> self = new AtomicReference<>();
        MemoryCluster cluster = new MemoryCluster(2, 1, 1, List.of(), folder, rank -> {
            if (rank.number() == 1) {
                Objects.requireNonNull(Objects.requireNonNull(self.get()).hosts.get(1))
                        .relay
                        .copies
                        .fetch(List.of(other));
            }
        });
        self.set(cluster);
        cluster.run();
        String failure = String.valueOf(cluster.failures.peek());
        assertTrue(failure.endsWith("which is no file of this job"), failure);
        assertEquals(0, cluster.remote.counts().copiedBytes());
    }

    @Test
    void aParcelWithinAnotherArrivesWholeOnEveryLevel() throws IOException, InterruptedException {
        Path classes = Files.createDirectories(folder.resolve("launcher/classes"));
        String text = "0123456789".repeat(20_000);
        Path jar = Files.writeString(classes.resolve("in.jar"), text);
        Path tool = Files.writeString(classes.resolve("tool"), "");
        assertTrue(tool.toFile().setExecutable(true));
        List<String> files = List.of(jar.toString(), classes.toString());
        MemoryCluster cluster = new MemoryCluster(HOSTS, 1, FAN_OUT, files, folder, rank -> rank.ask("barrier_in"));
        cluster.run();
        assertEquals(List.of(), List.copyOf(cluster.failures));
        assertEquals(HOSTS, cluster.hosts.size());
        for (MemoryCluster.Host host : cluster.hosts.values()) {
            assertEquals(text, Files.readString(host.relay.copies.of(jar.toString())));
            assertTrue(Files.isExecutable(host.relay.copies.of(tool.toString())));
        }
    }

    @Test
    void aHostThatCannotStoreACopyIsNamed() throws IOException, InterruptedException {
        String file = Files.writeString(folder.resolve("app"), "code").toString();
        Files.writeString(folder.resolve("h7"), "in the way of its folder");
        MemoryCluster cluster = new MemoryCluster(HOSTS, 1, FAN_OUT, List.of(file), folder, rank -> rank.print("ran"));
        cluster.run();
        String failure = String.valueOf(cluster.failures.peek());
        assertTrue(failure.contains("cannot store a copy on h7: "), failure);
    }

    private static void crash(MemoryCluster cluster, int host) throws InterruptedException {
        Objects.requireNonNull(cluster.hosts.get(host)).crash();
        throw new InterruptedException();
    }
}
