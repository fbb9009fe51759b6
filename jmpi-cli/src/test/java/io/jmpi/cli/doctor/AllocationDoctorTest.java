package io.jmpi.cli.doctor;

import static io.jmpi.cli.doctor.AllocationReportTest.assertSays;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.settings.Settings;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The doctor's ranks as threads, two on each host, with probes that only pretend. Roll calls go over loopback. */
@Timeout(120)
class AllocationDoctorTest {
    private static final Settings LOOPBACK = new Settings(Map.of("jmpi.fabric.interface", "127.0.0.0/8"), Map.of());

    private final ByteArrayOutputStream output = new ByteArrayOutputStream();
    private final AtomicInteger requests = new AtomicInteger();
    private final AtomicInteger probes = new AtomicInteger();
    private Budget budget = new Budget(Duration.ofMinutes(1), Duration.ofMillis(100));
    private IntFunction<Probe> probeOfHost = FakeProbe::new;

    /** This rank freezes when it is about to put that name. */
    private int frozenRank = -1;

    private String frozenAt = "";

    private class FakeProbe implements Probe {
        final int host;

        FakeProbe(int host) {
            this.host = host;
        }

        @Override
        public Facts inspect(Part part, Deadline deadline) {
            return part == Part.SYSTEM ? SyntheticCluster.facts(host, "verbs;ofi_rxm", "25", 1 << 20) : Facts.NONE;
        }

        @Override
        public Speed speed(Deadline deadline) {
            return new Speed(1e9, 1e9);
        }

        @Override
        public String listen(Deadline deadline) {
            probes.incrementAndGet();
            return "secret-port";
        }

        @Override
        public Reading link(int round, @Nullable String partnersPort, Duration time) throws Failure {
            return new Reading.Timed("verbs", 2e-6, host == 2 ? 1e8 : 1e10);
        }

        @Override
        public void close() {}
    }

    private final class Launcher implements Bootstrap {
        private final Bootstrap store;

        Launcher(Bootstrap store) {
            this.store = store;
        }

        @Override
        public int rank() {
            return store.rank();
        }

        @Override
        public int size() {
            return store.size();
        }

        @Override
        public void put(String name, byte[] value) {
            assertTrue(name.matches("[a-z0-9]{1,24}"), name);
            if (rank() == frozenRank && name.equals(frozenAt)) {
                throw new MpiException(ErrorClass.OTHER, "to the others, this rank has frozen");
            }
            requests.incrementAndGet();
            store.put(name, value);
        }

        @Override
        public void fence() {
            store.fence();
        }

        @Override
        public byte[] get(int rank, String name) {
            requests.incrementAndGet();
            return store.get(rank, name);
        }

        @Override
        public void finish() {
            store.finish();
        }

        @Override
        public void abort(int exitCode) {
            store.abort(exitCode);
        }
    }

    /** Returns the highest exit code. A rank that the abort of another has ended has none. */
    private int run(int hosts) throws InterruptedException, ExecutionException {
        PrintStream out = new PrintStream(output, true, UTF_8);
        List<Callable<Integer>> ranks = new ArrayList<>();
        for (Bootstrap store : Bootstraps.forThreads(2 * hosts)) {
            int host = store.rank() % hosts;
            ranks.add(() -> {
                try {
                    return new AllocationDoctor(new Launcher(store), LOOPBACK, budget, out)
                            .examine(
                                    new Coordinator.Place(SyntheticCluster.name(host), ""),
                                    store.rank() < hosts,
                                    probeOfHost.apply(host));
                } catch (MpiException _) {
                    return -1;
                }
            });
        }
        int code = -1;
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<Integer> rank : threads.invokeAll(ranks)) {
                code = Math.max(code, rank.get());
            }
        }
        return code;
    }

    private String report() {
        return output.toString(UTF_8);
    }

    @Test
    void oneRankOfEachHostWorksAndTheLaunchersRequestsGrowLinearly() throws Exception {
        assertEquals(3, run(32));
        assertEquals(32, probes.get());
        assertSays(report(), "32 hosts, 64 ranks", "Slow on the network: n0002.", "176 of 496 tried");
        assertEquals(
                1,
                report().lines().filter(line -> line.startsWith("jmpi doctor")).count());
        assertFalse(report().contains("secret"));
        int few = requests.getAndSet(0);
        assertEquals(3, run(128));
        assertTrue(requests.get() <= 4 * few + 4, requests + " after " + few);
    }

    @Test
    void aHostWhoseProbeCrashesIsNamedAndTheOthersAreStillJudged() throws Exception {
        probeOfHost = number -> new FakeProbe(number) {
            @Override
            public Reading link(int round, @Nullable String partnersPort, Duration time) throws Failure {
                if (host == 4 && round % 2 == 1) {
                    throw new Failure("The check crashed.");
                }
                return super.link(round, partnersPort, time);
            }
        };
        assertEquals(1, run(6));
        assertSays(report(), "n0004: The check crashed.", "Slow on the network: n0002.", "10 of 15 tried");
    }

    @Test
    void aHostThatFreezesIsFoundByARollCall() throws Exception {
        budget = new Budget(Duration.ofSeconds(2), Duration.ofSeconds(1));
        frozenRank = 1;
        frozenAt = "answer1";
        assertEquals(1, run(4));
        assertSays(report(), "What fails: - n0001: No answer.", "3 of 6 tried", "JDK 25");
    }

    @Test
    void ifARankNeverStartsTheOtherHostsSayThatTheyAreReady() throws Exception {
        budget = new Budget(Duration.ofSeconds(1), Duration.ofMillis(500));
        frozenRank = 1;
        frozenAt = "place";
        assertEquals(1, run(3));
        assertSays(report(), "n0000 is ready", "not all 6 ranks have started within 1 s");
        assertFalse(report().contains("n0001"), report());
    }
}
