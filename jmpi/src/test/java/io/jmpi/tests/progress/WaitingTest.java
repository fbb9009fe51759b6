package io.jmpi.tests.progress;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@link Waits} and {@link Futures} in each progress mode. */
class WaitingTest {
    @ParameterizedTest
    @ValueSource(strings = {"on-demand", "dedicated", "none"})
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void onThreads(String mode) {
        Mpi.runThreads(2, Map.of("jmpi.progress", mode), Scenarios::run);
    }

    static final class Scenarios {
        private Scenarios() {}

        static void main() {
            Mpi.run(Scenarios::run);
            IO.println("passed");
        }

        static void run(Comm world) throws Exception {
            new Waits(world).run();
            new Futures(world).run();
        }
    }
}
