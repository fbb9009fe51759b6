package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.Op;
import io.jmpi.tests.support.Checkout;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/** Ranks that join twice, start children or throw, as their first argument says. */
final class JoiningProbe {
    private static final String ALONE = "a job of 1\n";

    /** Longer than a bystander keeps quiet without a word from jmpiexec. */
    private static final long SLOW_UNWINDING_MILLIS = 2500;

    private JoiningProbe() {}

    static void main(String[] arguments) throws Exception {
        switch (arguments[0]) {
            case "size" -> Mpi.run(world -> IO.println("a job of " + world.size()));
            case "family" -> family(Boolean.parseBoolean(arguments[1]));
            case "throw-in-run" -> Mpi.run(JoiningProbe::throwOrWait);
            case "throw-in-operator" -> Mpi.run(JoiningProbe::throwInOperator);
            case "throw-in-session" -> throwInSession(0);
            case "throw-slowly" -> throwInSession(SLOW_UNWINDING_MILLIS);
            case "wait-for-finished" ->
                Mpi.run(world -> {
                    if (world.rank() > 0) {
                        world.recv(new int[1], 0, 0);
                    }
                });
            default -> throw new IllegalArgumentException(arguments[0]);
        }
    }

    private static void family(boolean withOrphan) throws Exception {
        boolean first = "0".equals(System.getenv().getOrDefault("PMIX_RANK", System.getenv("PMI_RANK")))
                || "0".equals(System.getenv("PMI_ID"));
        if (first) {
            assertEquals(ALONE, child("exec \"$@\""));
        }
        try (MpiSession session = Mpi.init()) {
            assertJoinsNoMore();
            if (first) {
                assertEquals(ALONE, child("\"$@\"; true"));
            }
            IO.println("sum " + session.world().allreduce(1, Op.SUM));
        }
        assertJoinsNoMore();
        if (first) {
            assertEquals(ALONE, child(withOrphan ? "(\"$@\" &) | cat" : "exec \"$@\""));
        }
    }

    private static void assertJoinsNoMore() {
        assertTrue(assertThrows(MpiException.class, Mpi::init).getMessage().contains("already joined"));
        assertThrows(MpiException.class, () -> Mpi.run(Comm::barrier));
    }

    private static String child(String script) throws IOException {
        List<String> words = new ArrayList<>(List.of("sh", "-c", script, "sh"));
        words.addAll(List.of(
                Checkout.plainJvm("-cp", System.getProperty("java.class.path"), JoiningProbe.class.getName(), "size")));
        Process child = new ProcessBuilder(words)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        return new String(child.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    }

    private static void throwInSession(long unwindingMillis) throws InterruptedException {
        try (MpiSession session = Mpi.init()) {
            throwOrWait(session.world());
        } catch (IllegalStateException e) {
            Thread.sleep(unwindingMillis);
            throw e;
        }
    }

    /** Each rank waits for the one before, so the last is a bystander's bystander. */
    private static void throwOrWait(Comm world) {
        world.barrier();
        if (world.rank() == 0) {
            throw new IllegalStateException("the first cause");
        }
        world.recv(new int[1], world.rank() - 1, 0);
    }

    private static void throwInOperator(Comm world) throws InterruptedException {
        Op<int[]> failing = Op.ofInts((left, right) -> {
                    if (world.rank() == 0) {
                        throw new IllegalStateException("the first cause");
                    }
                    return left + right;
                })
                .commutative();
        try {
            world.allreduce(Buf.of(new int[100_000]), failing);
        } catch (MpiException e) {
            if (world.rank() == 0) {
                Thread.sleep(100);
            }
            throw e;
        }
    }

    /** Starts its arguments, as a build tool does, with no jmpi on its own class path. */
    static final class Wrapper {
        private Wrapper() {}

        static void main(String[] command) throws IOException, InterruptedException {
            System.exit(new ProcessBuilder(command).inheritIO().start().waitFor());
        }
    }
}
