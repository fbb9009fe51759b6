package io.jmpi.tests.comms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.junit.MpiTest;
import java.lang.reflect.Method;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.platform.commons.support.ReflectionSupport;

/** Runs every {@link MpiTest} of this package in one job. Rank 0 prints each name first, so the last is one that hangs. */
final class Suite {
    static final int RANKS = 5;

    private static final List<Class<?>> CLASSES = List.of(
            GroupTest.class,
            ConstructorsTest.class,
            AttributesTest.class,
            SendModesTest.class,
            AlltoallwTest.class,
            IntercommTest.class,
            InterCollectivesTest.class);

    private Suite() {}

    static void main() {
        Mpi.run(world -> {
            for (Method test : tests()) {
                if (world.rank() == 0) {
                    IO.println(test.getName());
                }
                // Reversed, so that a rank of the communicator is never mistaken for one of the world.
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
            sendAndLeave(world);
        });
    }

    /** Rank 1's last act is a buffered send, which rank 0 asks for late. */
    static void sendAndLeave(Comm world) throws InterruptedException {
        if (world.rank() == 1) {
            world.bsend(Buf.of(Checks.pattern(5, Checks.LARGE)), 0, 0);
        } else if (world.rank() == 0) {
            world.probe(1, 0);
            Thread.sleep(200);
            int[] received = new int[Checks.LARGE];
            world.recv(received, 1, 0);
            assertArrayEquals(Checks.pattern(5, Checks.LARGE), received);
        }
    }

    static List<Method> tests() {
        return CLASSES.stream()
                .flatMap(type -> Stream.of(type.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                .filter(method -> method.isAnnotationPresent(MpiTest.class))
                .toList();
    }
}
