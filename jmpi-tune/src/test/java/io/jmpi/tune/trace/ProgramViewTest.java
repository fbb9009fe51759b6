package io.jmpi.tune.trace;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.CartComm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.ParallelFile;
import io.jmpi.Phase;
import io.jmpi.RankBody;
import io.jmpi.Request;
import io.jmpi.Window;
import java.io.IOException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a trace says of the program itself: its calls, lines and phases, and its late ranks. */
@Timeout(60)
class ProgramViewTest {
    private static final long PAUSE_NANOS = 40_000_000;
    private static final int STEPS = 10;

    @TempDir
    Path folder;

    private Trace trace(int ranks, RankBody body) throws IOException {
        Mpi.runThreads(ranks, Map.of("jmpi.trace", folder.resolve("trace").toString()), body);
        return TraceFiles.open(folder.resolve("trace"));
    }

    private static void pause(boolean slow) throws InterruptedException {
        Thread.sleep(Duration.ofNanos(slow ? PAUSE_NANOS : 0));
    }

    @Test
    void callsHaveTheNamesThatTheProgramUsed() throws IOException {
        Summary summary = Summary.of(trace(2, world -> {
            try (CartComm ring = CartComm.create(world, new int[] {2}, new boolean[] {true});
                    Window window = Window.allocate(world, 8, 1);
                    ParallelFile file = ParallelFile.open(
                            world, folder.resolve("data"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
                for (int step = 0; step < STEPS; step++) {
                    ring.neighborhood().allgather(Buf.of(new int[1]), Buf.of(new int[2]));
                    assertEquals(
                            2,
                            ring.exchanged(Buf.of(new int[2]).blocks(new int[] {1, 1}))
                                    .array()
                                    .length);
                    assertEquals(List.of("a", "a"), world.allgatherObjects("a"));
                    assertEquals(2, world.exactSum(Buf.of(new double[] {1})));
                    world.dup().close();
                    window.fence();
                    file.writeAtAll(Buf.of(new byte[1]), world.rank());
                }
            }
        }));
        Map<String, Long> expected = new TreeMap<>();
        Stream.of(
                        "CartComm.create",
                        "Window.allocate",
                        "Window.close",
                        "ParallelFile.open",
                        "ParallelFile.close",
                        "ParallelFile.close, in the background")
                .forEach(name -> expected.put(name, 2L));
        Stream.of(
                        "neighbor allgather",
                        "exchanged",
                        "allgatherObjects",
                        "exactSum",
                        "dup",
                        "Window.fence",
                        "writeAtAll")
                .forEach(name -> expected.put(name, 2L * STEPS));
        assertEquals(
                expected,
                new TreeMap<>(summary.operations().stream()
                        .collect(Collectors.toMap(Summary.Operation::name, Summary.Operation::calls))));
        assertEquals(new Summary.Traffic(0, 0), summary.pointToPoint());
    }

    /** The delay passes from rank to rank round the ring, and is still traced to its origin. */
    @Test
    void theSlowRankOfARingIsFoundWithItsLineAndPhase() throws IOException {
        AtomicInteger line = new AtomicInteger();
        Trace trace = trace(4, world -> {
            for (int step = 0; step < STEPS; step++) {
                try (Phase _ = world.phase("step")) {
                    try (Phase _ = world.phase("work")) {
                        pause(world.rank() == 2);
                    }
                    line.set(new Throwable().getStackTrace()[0].getLineNumber() + 1);
                    Request in = world.irecv(Buf.of(new int[1]), (world.rank() + 3) % 4, 0);
                    world.send(Buf.of(new int[1]), (world.rank() + 1) % 4, 0);
                    in.await();
                }
            }
        });
        Delays.Activity late = Delays.of(trace).causes().stream()
                .map(Delays.Cause::late)
                .filter(Delays.Activity::computing)
                .findFirst()
                .orElseThrow();
        assertEquals(new Delays.Activity(2, true, "irecv", "step > work", late.line()), late);
        assertTrue(late.line().endsWith("(ProgramViewTest.java:" + line + ")"), late::toString);

        Whereabouts where = Whereabouts.of(trace);
        Whereabouts.Line before = where.lines().stream()
                .filter(each -> each.line().equals(late.line()))
                .findFirst()
                .orElseThrow();
        assertEquals(2, before.busiest());
        assertTrue(before.busiestNanos() >= STEPS * PAUSE_NANOS, before::toString);
        Map<String, Long> most = where.phases().stream()
                .collect(Collectors.toMap(Whereabouts.Phase::name, Whereabouts.Phase::busiestNanos));
        assertEquals(Set.of("step > work", "step"), most.keySet());
        assertTrue(most.get("step > work") >= STEPS * PAUSE_NANOS, where::toString);
    }

    @ParameterizedTest
    @ValueSource(strings = {"allreduce", "iallreduce", "recv"})
    void aLateRankIsFoundInCollectivesAndAsAReceiver(String call) throws IOException {
        Delays delays = Delays.of(trace(3, world -> {
            for (int step = 0; step < STEPS; step++) {
                pause(world.rank() == 1);
                if (call.equals("allreduce")) {
                    world.allreduce(Buf.of(new int[1]), Op.SUM);
                } else if (call.equals("iallreduce")) {
                    world.nonblocking().allreduce(Buf.of(new int[1]), Op.SUM).await();
                } else if (world.rank() == 0) {
                    world.ssend(Buf.of(new int[1]), 1, 0);
                } else if (world.rank() == 1) {
                    world.recv(Buf.of(new int[1]), 0, 0);
                }
            }
        }));
        Delays.Activity late = delays.causes().getFirst().late();
        assertEquals(new Delays.Activity(1, true, call, "", late.line()), late);
    }

    @Test
    void sampledLinesAddUpToTheTimeOfManyShortCalls() throws IOException {
        Trace trace = trace(1, world -> {
            for (long end = System.nanoTime() + 3_000_000_000L; System.nanoTime() < end; ) {
                LockSupport.parkNanos(20_000);
                world.barrier();
            }
        });
        Whereabouts.Line only = Whereabouts.of(trace).lines().getFirst();
        assertEquals(
                1,
                (only.inCallsNanos() + only.beforeNanos())
                        / (double) trace.ranks().getFirst().end(),
                0.3);
    }
}
