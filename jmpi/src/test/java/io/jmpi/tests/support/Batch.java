package io.jmpi.tests.support;

import io.jmpi.Comm;
import io.jmpi.junit.MpiTest;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/** The {@link MpiTest}s of some classes, run in one job, since starting JVMs costs more than the tests. */
public record Batch(List<Method> tests) {
    public static Batch of(Class<?>... classes) {
        return new Batch(Stream.of(classes)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> method.isAnnotationPresent(MpiTest.class))
                .toList());
    }

    /** Without the tests that ask for more ranks. Otherwise those get all ranks of the job. */
    public Batch upTo(int ranks) {
        return new Batch(tests.stream().filter(test -> ranksOf(test) <= ranks).toList());
    }

    /** What {@link #run} reports. */
    public List<String> names() {
        return tests.stream().map(Batch::nameOf).toList();
    }

    /** Rank 0 reports each test before it starts, so the last line names one that hangs. */
    public void run(Comm world, Consumer<String> report) {
        for (Method test : tests) {
            if (world.rank() == 0) {
                report.accept(nameOf(test));
            }
            // Reversed, so that a rank of the communicator is never mistaken for one of the world.
            boolean member = world.rank() < ranksOf(test);
            try (Comm comm = world.split(member ? 0 : Comm.UNDEFINED, -world.rank())) {
                if (member) {
                    ReflectionSupport.invokeMethod(test, ReflectionSupport.newInstance(test.getDeclaringClass()), comm);
                }
            }
            world.barrier();
        }
    }

    private static int ranksOf(Method test) {
        return test.getAnnotation(MpiTest.class).ranks();
    }

    private static String nameOf(Method test) {
        return test.getDeclaringClass().getSimpleName() + "." + test.getName();
    }
}
