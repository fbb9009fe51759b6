package io.jmpi.tests.collectives;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The forced algorithms of {@link AlgorithmsTest}, between processes. */
@Timeout(180)
@Tag("process")
class AlgorithmsProcessesTest {
    @ParameterizedTest
    @MethodSource("io.jmpi.tests.collectives.AlgorithmsTest#jobs")
    void overTheFabric(Map<String, String> settings) {
        Requires.longForms();
        for (Transport transport : List.of(Transport.OWN_TCP, Transport.TCP)) {
            Job.of(ForcedJob.class, 5)
                    .transport(transport)
                    .settings(settings)
                    .run()
                    .assertSuccess();
        }
    }

    static final class ForcedJob {
        private ForcedJob() {}

        static void main() {
            Map<String, String> settings = new TreeMap<>();
            for (Operation operation : Operation.values()) {
                settings.put(operation.setting(), System.getProperty(operation.setting(), "auto"));
            }
            Mpi.run(world -> Sweep.runForced(world, settings, 1));
        }
    }
}
