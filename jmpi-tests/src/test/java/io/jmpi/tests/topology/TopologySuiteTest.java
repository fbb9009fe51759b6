package io.jmpi.tests.topology;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.platform.commons.support.ReflectionSupport;

/** The tests of topologies and partitions again: with no message buffered, and between processes. */
class TopologySuiteTest {
    private static final int RANKS = 6;

    @Test
    @Timeout(120)
    void holdsWithoutCredit() {
        List<String> started = new ArrayList<>();
        Mpi.runThreads(RANKS, Map.of("jmpi.unexpected-budget", "0"), world -> Suite.run(world, started::add));
        assertEquals(Suite.names(), started);
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void holdsBetweenProcesses(Transport transport) {
        String started = Job.of(Suite.class, RANKS)
                .transport(transport)
                .run()
                .assertSuccess()
                .stdout();
        assertEquals(Suite.names(), started.lines().toList());
    }

    /** Runs every test in one job. Rank 0 reports each before it starts, so the last line names one that hangs. */
    static final class Suite {
        private static final List<Method> TESTS = Stream.of(
                        CartTest.class, GraphTest.class, NeighborhoodTest.class, PartitionedTest.class)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> method.isAnnotationPresent(MpiTest.class))
                .toList();

        private Suite() {}

        static void main() {
            Mpi.run(world -> run(world, System.out::println));
        }

        static List<String> names() {
            return TESTS.stream().map(Method::toString).toList();
        }

        static void run(Comm world, Consumer<String> report) {
            for (Method test : TESTS) {
                if (world.rank() == 0) {
                    report.accept(test.toString());
                }
                // Reversed, so that a rank of the communicator is never mistaken for one of the world.
                boolean member =
                        world.rank() < test.getAnnotation(MpiTest.class).ranks();
                try (Comm comm = world.split(member ? 0 : Comm.UNDEFINED, -world.rank())) {
                    if (member) {
                        Object instance = ReflectionSupport.newInstance(test.getDeclaringClass());
                        ReflectionSupport.invokeMethod(test, instance, comm);
                    }
                }
                world.barrier();
            }
        }
    }
}
