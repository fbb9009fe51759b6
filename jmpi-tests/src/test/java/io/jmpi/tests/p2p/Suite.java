package io.jmpi.tests.p2p;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.junit.MpiTest;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Runs every {@link MpiTest} of the listed classes in one job, since starting JVMs costs more than the tests. They must
 * hold under any settings, so none may count on a send being buffered.
 */
final class Suite {
    static final int RANKS = 3;

    private static final List<Class<?>> CLASSES = List.of(
            BlockingTest.class,
            MatchingTest.class,
            ProbeTest.class,
            RequestTest.class,
            PersistentTest.class,
            CancelTest.class,
            BufferKindsTest.class,
            BadArgumentTest.class,
            ThreadsTest.class,
            ArenaCloseTest.class);

    private Suite() {}

    static void main() {
        Mpi.run(world -> run(world, System.out::println));
    }

    /** Rank 0 reports each test before it starts, so the last line names one that hangs. */
    static void run(Comm world, Consumer<String> report) {
        for (Method test : tests()) {
            if (world.rank() == 0) {
                report.accept(nameOf(test));
            }
            // Reversed, so that a rank of the communicator is never mistaken for one of the world.
            boolean member = world.rank() < test.getAnnotation(MpiTest.class).ranks();
            try (Comm comm = world.split(member ? 0 : Comm.UNDEFINED, -world.rank())) {
                if (member) {
                    ReflectionSupport.invokeMethod(test, ReflectionSupport.newInstance(test.getDeclaringClass()), comm);
                }
            }
            world.barrier();
        }
    }

    static List<String> names() {
        return tests().stream().map(Suite::nameOf).toList();
    }

    private static List<Method> tests() {
        return CLASSES.stream()
                .flatMap(type -> Stream.of(type.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> method.isAnnotationPresent(MpiTest.class))
                .toList();
    }

    private static String nameOf(Method test) {
        return test.getDeclaringClass().getSimpleName() + "." + test.getName();
    }
}
