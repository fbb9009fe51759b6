package io.jmpi.tests.failure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An overflowing stack or a full heap inside jmpi leaves the rank sound, or failed with that cause. */
@Timeout(150)
@Tag("process")
class ErrorsInsideTest {
    @Test
    void aStackOverflowsAtAnyPointOfACall() {
        Outcome outcome = Job.of(Overflows.class, 1)
                .jvmOptions("-Xss256k")
                .args(Requires.ALL ? 150 : 30)
                .run()
                .assertSuccess();
        assertTrue(Integer.parseInt(outcome.stdout().strip()) > 0, "no overflow was inside jmpi: " + outcome);
    }

    /** Each try is a job of its own, and starts a little deeper, so that the stack ends at another point. */
    static final class Overflows {
        private static final int KINDS = 5;

        private Overflows() {}

        static void main(String[] args) {
            int[] failed = {0};
            for (int i = 0; i < Integer.parseInt(args[0]); i++) {
                int attempt = i;
                Mpi.runThreads(1, world -> failed[0] += overflow(world, attempt) ? 0 : 1);
            }
            IO.println(failed[0]);
        }

        /** Returns whether the rank is sound. */
        private static boolean overflow(Comm world, int attempt) {
            call(world, attempt % KINDS, 0);
            try {
                descend(world, attempt % KINDS, attempt / KINDS);
            } catch (StackOverflowError expected) {
                try {
                    // A call that was cut short between its steps may have left its message, or its request.
                    world.send(new int[] {-1}, 0, attempt % KINDS == 2 ? 1 : 0);
                    int[] got = new int[1];
                    while (got[0] != -1) {
                        world.recv(got, 0, Comm.ANY_TAG);
                    }
                    assertEquals(5, world.allreduce(5, Op.SUM));
                } catch (MpiException e) {
                    assertInstanceOf(StackOverflowError.class, e.getCause(), e::toString);
                    return false;
                }
            }
            return true;
        }

        private static void descend(Comm world, int kind, int padding) {
            if (padding > 0) {
                descend(world, kind, padding - 1);
            } else {
                recurse(world, kind, 1);
            }
        }

        @SuppressWarnings("InfiniteRecursion")
        private static void recurse(Comm world, int kind, int depth) {
            call(world, kind, depth);
            recurse(world, kind, depth + 1);
        }

        private static void call(Comm world, int kind, int value) {
            int[] in = new int[1];
            int[] out = {value};
            switch (kind) {
                case 0 -> world.sendrecv(Buf.of(out), 0, 0, Buf.of(in), 0, 0);
                case 1 -> {
                    world.send(out, 0, 0);
                    world.recv(in, 0, 0);
                }
                case 2 -> Request.awaitAll(world.irecv(Buf.of(in), 0, 0), world.isend(Buf.of(out), 0, 0));
                case 3 -> world.allreduce(Buf.of(out), Buf.of(in), Op.SUM);
                default ->
                    world.nonblocking()
                            .allreduce(Buf.of(out), Buf.of(in), Op.SUM)
                            .await();
            }
            if (in[0] != value) {
                throw new AssertionError(in[0] + " came in place of " + value);
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 300})
    void aRankSurvivesAHeapThatFillsWhileItMakesNoCall(int millisAfterStart) {
        Outcome outcome = fillHeap(millisAfterStart, false).assertSuccess();
        assertEquals("got 7", outcome.stdout().strip());
    }

    /** Alone, a rank has no reason to poll before its helper's first tick. */
    @Test
    void aLoneRankSurvivesAHeapThatFillsAtOnce() {
        Outcome outcome =
                Job.of(LoneFullHeap.class, 1).jvmOptions("-Xmx16m").run().assertSuccess();
        assertEquals("got 7", outcome.stdout().strip());
    }

    static final class LoneFullHeap {
        private LoneFullHeap() {}

        static void main() throws InterruptedException {
            Thread.sleep(1); // links it, which takes memory
            Mpi.run(world -> {
                FullHeap.fill();
                Thread.sleep(300);
                FullHeap.ballast = null;
                int[] data = {7};
                world.send(data, 0, 0);
                world.recv(data, 0, 0);
                IO.println("got " + data[0]);
            });
        }
    }

    /** A lambda whose linking meets a full heap stays broken. The tests above hit that only by chance. */
    @ParameterizedTest
    @CsvSource({"SHM, off, false", "SHM, on, false", "SHM, on, true", "OWN_TCP, off, false"})
    void anIdleRankLinksNoLambda(Transport transport, String survive, boolean agrees, @TempDir Path folder)
            throws IOException {
        Job.of(Idle.class, 2)
                .transport(transport)
                .setting("jmpi.survive", survive)
                .jvmOptions("-Djava.lang.invoke.MethodHandle.TRACE_METHOD_LINKAGE=true")
                .args(folder, agrees)
                .run()
                .assertSuccess();
        for (String rank : List.of("0", "1")) {
            List<String> linked = Files.readAllLines(folder.resolve(rank)).stream()
                    .filter(line -> line.startsWith("linkCallSite io.jmpi."))
                    .toList();
            assertEquals(1, linked.size(), linked::toString);
            assertTrue(linked.getFirst().contains("ErrorsInsideTest$Idle"), linked::toString);
        }
    }

    /** Saves what the JVM says that it links. One lambda of its own shows that the JVM does say so. */
    static final class Idle {
        private Idle() {}

        static void main(String[] args) throws IOException, InterruptedException {
            ByteArrayOutputStream said = new ByteArrayOutputStream();
            System.setOut(new PrintStream(said, true, StandardCharsets.UTF_8));
            try (MpiSession session = Mpi.init()) {
                if (Boolean.parseBoolean(args[1])) {
                    assertTrue(session.world().agree(true));
                }
                said.reset();
                Runnable own = () -> {};
                own.run();
                Thread.sleep(1200);
                int rank = session.world().rank();
                Files.write(Path.of(args[0], Integer.toString(rank)), said.toByteArray());
                // No barrier, since its message would give the other rank work.
                while (!Files.exists(Path.of(args[0], Integer.toString(1 - rank)))) {
                    Thread.sleep(10);
                }
            }
        }
    }

    private static Outcome fillHeap(int millisAfterStart, boolean whileWaiting) {
        return Job.of(FullHeap.class, 2)
                .jvmOptions("-Xmx32m")
                .args(millisAfterStart, whileWaiting)
                .run();
    }

    @Test
    void theHeapFillsWhileAnotherThreadWaits() {
        Outcome outcome = fillHeap(300, true);
        boolean sound = outcome.exitCode() == 0 && outcome.stdout().contains("got 7");
        boolean failed = outcome.exitCode() == 1
                && outcome.stderr().contains("the progress thread failed: java.lang.OutOfMemoryError");
        assertTrue(sound || failed, outcome::toString);
    }

    static final class FullHeap {
        private static Object[] ballast;

        private FullHeap() {}

        static void main(String[] args) {
            Mpi.run(world -> {
                int[] data = {7};
                if (world.rank() == 0) {
                    int[] answer = {0};
                    Thread receiver = new Thread(() -> world.recv(answer, 1, 0));
                    if (Boolean.parseBoolean(args[1])) {
                        receiver.start();
                    }
                    Thread.sleep(Integer.parseInt(args[0]) + 1); // links it, which takes memory
                    fill();
                    Thread.sleep(1000);
                    ballast = null;
                    world.send(data, 1, 0);
                    if (!Boolean.parseBoolean(args[1])) {
                        receiver.start();
                    }
                    receiver.join();
                    IO.println("got " + answer[0]);
                } else {
                    world.recv(data, 0, 0);
                    Thread.sleep(300);
                    world.send(data, 0, 0);
                }
            });
        }

        private static void fill() {
            for (int size = 1 << 16; size > 0; size /= 16) {
                try {
                    while (true) {
                        Object[] more = new Object[size];
                        more[0] = ballast;
                        ballast = more;
                    }
                } catch (OutOfMemoryError _) {
                    // Smaller ones may still fit.
                }
            }
        }
    }
}
