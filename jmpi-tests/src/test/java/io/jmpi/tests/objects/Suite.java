package io.jmpi.tests.objects;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.junit.MpiTest;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/** Runs this package's {@link MpiTest}s in one job of processes. A test that asks for more ranks gets them all. */
final class Suite {
    private Suite() {}

    static void main() {
        Mpi.run(world -> {
            for (Method test : tests()) {
                if (world.rank() == 0) {
                    IO.println(test.getName());
                }
                boolean member =
                        world.rank() < test.getAnnotation(MpiTest.class).ranks();
                try (Comm comm = world.split(member ? 0 : Comm.UNDEFINED, -world.rank())) {
                    if (member) {
                        ReflectionSupport.invokeMethod(
                                test, ReflectionSupport.newInstance(test.getDeclaringClass()), comm);
                    }
                }
                world.barrier();
            }
        });
    }

    static List<Method> tests() {
        return Stream.of(MessagesTest.class, CollectivesTest.class, NonblockingTest.class, TaskPoolTest.class)
                .flatMap(type -> Stream.of(type.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> method.isAnnotationPresent(MpiTest.class))
                .toList();
    }
}
