package io.jmpi.tests.replay;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code jmpi tune --simulate} and {@code jmpi simulate --trace} on the trace of one real job. */
@Tag("process")
class ReplayCommandTest {
    private static final String COSTS = " --bandwidth 1MB/s --latency 0 --compute-scale 0";
    private static final String TRACE = " --trace tuned/first-run/trace";

    @TempDir
    static Path folder;

    /** Ranks 0 and 1 each send a megabyte to the rank two further on. */
    public static final class FarPartners {
        private FarPartners() {}

        public static void main(String[] args) {
            Mpi.run(world -> {
                Buf<byte[]> data = Buf.of(new byte[1_000_000]);
                if (world.rank() < 2) {
                    world.send(data, world.rank() + 2, 0);
                } else {
                    world.recv(data, world.rank() - 2, 0);
                }
                world.barrier();
            });
        }
    }

    @BeforeAll
    static void traceAndTune() {
        command("tune --simulate mesh:4x1 --trials 30 -o tuned" + COSTS + " -- jmpiexec -n 4 -cp")
                .append(Job.testClassPath(), FarPartners.class.getName())
                .run()
                .assertSuccess();
    }

    private static Command command(String arguments) {
        return Command.of(arguments.split(" ", -1))
                .prefix(Checkout.file("bin/jmpi"))
                .directory(folder);
    }

    private static double simulatedSeconds(String arguments) {
        Outcome outcome = command("simulate " + arguments + TRACE + COSTS).run().assertSuccess();
        Matcher time = Pattern.compile("time: (\\S+) s\nrecorded: ").matcher(outcome.stdout());
        assertTrue(time.find(), outcome::toString);
        return Double.parseDouble(time.group(1));
    }

    @Test
    void theProfileMakesNeighboursOfPartnersThatSharedALink() {
        assertEquals(2, simulatedSeconds("--topology mesh:4x1"), 1e-3);
        assertEquals(1, simulatedSeconds("--topology mesh:4x1 --profile tuned/tuned.profile"), 1e-3);
    }

    @Test
    void theTopologyIsAParameterAndGoesIntoAComment() throws IOException {
        command("tune --simulate mesh:4x1 --simulate hypercube:4 --only topology --trials 10 -o networks" + TRACE
                        + COSTS)
                .run()
                .assertSuccess();
        String profile = Files.readString(folder.resolve("networks/tuned.profile"));
        assertTrue(profile.contains("--topology hypercube:4 --routing dimension-order"), profile);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            simulate --topology ring:3                                | 4 ranks do not fit
            simulate --topology ring:4 --compute-scale NaN            | --compute-scale takes
            tune --latency 1us                                        | needs --simulate
            """)
    void refusesWithTheCause(String arguments, String cause) {
        Outcome outcome = command(arguments + TRACE).run();
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains(cause), outcome::toString);
        assertFalse(outcome.stderr().contains("Exception"), outcome::toString);
    }
}
