package io.jmpi.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/** The tests that hold on every transport. They are reached by name, since each is private to its package. */
public enum TransportSuite {
    RANDOM_TRAFFIC(3),
    COLLECTIVES(3),
    WINDOWS(4),
    FILES(6),
    OBJECTS(3),
    POINT_TO_POINT(3);

    private static final int MESSAGES = 300;

    public final int ranks;

    TransportSuite(int ranks) {
        this.ranks = ranks;
    }

    /** What a job prints once it has passed. {@code provider} is without its layers. */
    public String verdict(String provider) {
        return this + " passed on " + provider;
    }

    /** Rank 0 prints each test's name before it starts, where the suite has such. */
    private void run(Comm world, Path folder) throws Exception {
        Consumer<String> report = IO::println;
        switch (this) {
            case RANDOM_TRAFFIC -> {
                long seed = Long.getLong("jmpitest.seed", 1);
                long[] totals = (long[]) call("p2p.RandomTraffic", world, seed, MESSAGES, 4 << 20);
                assertEquals((long) ranks * MESSAGES, totals[0]);
            }
            case COLLECTIVES -> call("collectives.Sweep", world, new int[] {0, 5, 50_021});
            case WINDOWS -> batch("window.WindowsOnThreadsTest").run(world, report);
            case FILES -> call("files.FilesTest$Ranks", world, folder, report);
            case OBJECTS -> batch("objects.Suite").run(world, report);
            case POINT_TO_POINT -> batch("p2p.Suite").run(world, report);
        }
        world.barrier();
        for (String counter : world.counters().keySet()) {
            if (world.rank() == 0 && counter.startsWith("fabric.provider.")) {
                IO.println(verdict(counter.substring("fabric.provider.".length())));
            }
        }
    }

    private static Object call(String type, Object... arguments) throws ClassNotFoundException {
        Method run = ReflectionSupport.findMethods(
                        named(type), method -> method.getName().equals("run"), HierarchyTraversalMode.TOP_DOWN)
                .getFirst();
        return ReflectionSupport.invokeMethod(run, null, arguments);
    }

    private static Batch batch(String type) throws Exception {
        return (Batch) ReflectionSupport.tryToReadFieldValue(named(type).getDeclaredField("TESTS"), null)
                .get();
    }

    private static Class<?> named(String type) throws ClassNotFoundException {
        return Class.forName("io.jmpi.tests." + type);
    }

    /** The arguments are an empty folder and a suite. */
    public static final class OnProcesses {
        private OnProcesses() {}

        static void main(String[] args) {
            Mpi.run(world -> valueOf(args[1]).run(world, Path.of(args[0])));
        }
    }

    /** The arguments are an empty folder and any suites, each of which is a job of {@link JoinedRanks}. */
    public static final class InOneJvm {
        private InOneJvm() {}

        static void main(String[] args) throws InterruptedException {
            for (int i = 1; i < args.length; i++) {
                TransportSuite suite = valueOf(args[i]);
                JoinedRanks.run(suite.ranks, world -> suite.run(world, Path.of(args[0])));
            }
        }
    }
}
