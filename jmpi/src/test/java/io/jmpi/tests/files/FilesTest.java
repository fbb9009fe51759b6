package io.jmpi.tests.files;

import static io.jmpi.tests.files.Fixtures.intsOf;
import static io.jmpi.tests.files.Fixtures.openForBoth;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assertions.fail;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.ParallelFile;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.commons.support.ReflectionSupport;

/** Runs all checks in one job. A check is a method that takes the world and an unused path. */
class FilesTest {
    static final int RANKS = 6;
    private static final List<Class<?>> CHECKS =
            List.of(OpenChecks.class, AccessChecks.class, MergeChecks.class, SharedPointerChecks.class);

    @Test
    @Timeout(120)
    void holdsOnThreads(@TempDir Path folder) {
        List<String> started = new ArrayList<>();
        try {
            Mpi.runThreads(RANKS, world -> Ranks.run(world, folder, started::add));
        } catch (MpiException e) {
            fail("failed after starting " + started, e);
        }
        assertEquals(names(), started);
        assertTrue(started.contains("sixRanksWriteAMatrixAndFourReadIt"));
    }

    @Test
    @Timeout(60)
    void closingDoesNotHangAJobThatHasFailed(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("data");
        IllegalStateException thrown = assertThrows(
                IllegalStateException.class,
                () -> Mpi.runThreads(2, world -> {
                    try (ParallelFile file = openForBoth(world, path)) {
                        if (world.rank() == 0) {
                            file.write(Buf.of(new int[] {7}));
                            throw new IllegalStateException("the program's own fault");
                        }
                        world.recv(new int[1], 0, 0);
                    }
                }));
        assertEquals("the program's own fault", thrown.getMessage());
        assertArrayEquals(new int[] {7}, intsOf(path));
    }

    static List<String> names() {
        return Ranks.checks().stream().map(Method::getName).toList();
    }

    static final class Ranks {
        private Ranks() {}

        static void main(String[] args) {
            Mpi.run(world -> run(world, Path.of(args[0]), System.out::println));
        }

        static void run(Comm world, Path folder, Consumer<String> report) {
            for (Method check : checks()) {
                if (world.rank() == 0) {
                    report.accept(check.getName());
                }
                Object owner = ReflectionSupport.newInstance(check.getDeclaringClass());
                ReflectionSupport.invokeMethod(check, owner, world, folder.resolve(check.getName()));
                world.barrier();
            }
        }

        static List<Method> checks() {
            return CHECKS.stream()
                    .flatMap(type -> Stream.of(type.getDeclaredMethods()).sorted(Comparator.comparing(Method::getName)))
                    .filter(method -> method.getModifiers() == 0)
                    .toList();
        }
    }
}
