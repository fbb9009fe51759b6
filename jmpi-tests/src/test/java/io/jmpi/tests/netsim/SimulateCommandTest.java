package io.jmpi.tests.netsim;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code jmpi simulate} as a user runs it. */
@Tag("process")
class SimulateCommandTest {
    @TempDir
    Path folder;

    private Outcome simulate(String arguments) {
        return Command.of(arguments.split(" "))
                .prefix(Checkout.file("bin/jmpi"), "simulate")
                .directory(folder)
                .run();
    }

    private void assertPrints(String arguments, String... parts) {
        Outcome outcome = simulate(arguments).assertSuccess();
        for (String part : parts) {
            assertTrue(outcome.stdout().contains(part), outcome::toString);
        }
    }

    @Test
    void printsTheTimeAndTheBusiestLinks() {
        // Two pieces of 1 MiB at 25 MB/s; two handshakes overlap, and then each message has 3 hops of latency.
        assertPrints(
                "--topology mesh:4x4 --mapping 0,3 --collective bcast --algorithm chain -Djmpi.collective.piece=1m"
                        + " --bytes 2MiB --bandwidth 200mbit --latency 1ms",
                "bcast (chain) of 2097152 bytes on 2 ranks of mesh:4x4, dimension-order routing, one port",
                "time: 92.8861 ms",
                "messages: 2",
                "2 -> 3                  90.3%         2097152         2");
    }

    @Test
    void aNameSurvivesAnAsciiLocale() {
        Outcome refused = Command.of(Checkout.file("bin/jmpi"), "simulate", "--collective", "barrier", "--topology")
                .prefix("sh", "-c", "exec \"$@\" \"$(printf 'caf\\303\\251')\"", "sh")
                .env("LC_ALL", "C")
                .run()
                .assertFailure();
        assertTrue(refused.stderr().contains("café"), refused::toString);
    }

    @Test
    void allreduceOnThousandsOfRanks() {
        assertPrints(
                "--topology hypercube:4096 --collective allreduce --bytes 8", "time: 12.096 us", "messages: 49152");
    }

    /** Two hops, both overheads, and 1,000 bytes on the link. */
    @Test
    void aKindOfNetworkGivesCostsThatOptionsOverride() {
        String run = "--topology fattree:2,1 --collective bcast --bytes 1000 --network ";
        assertPrints(run + "ethernet", "time: 14.8 us");
        assertPrints(run + "infiniband --receive-overhead 1.5us", "time: 2.68 us");
        Outcome refused = simulate(run + "token-ring").assertFailure();
        assertTrue(refused.stderr().contains("--network takes infiniband, ethernet"), refused::toString);
    }

    /** Two hops of 1 us, and 1,000 bytes with their header at 100 MB/s. */
    @Test
    void aSlowRouterAndAHeaderLengthenAMessage() {
        String run = "--topology switch:2 --collective bcast --bytes 1000 --header 200 --slow-router ";
        assertPrints(run + "0=100MB/s", "time: 14 us");
        assertPrints(run + "1=100MB/s", "time: 3.2 us");
        for (String wrong : List.of("3=100MB/s", "0=2GB/s", "0=fast", "0")) {
            Outcome refused = simulate(run + wrong).assertFailure();
            assertTrue(refused.stderr().contains("--slow-router"), refused::toString);
        }
    }

    /** Each of 3 steps moves two messages from CPU 0, one of them the long way round. */
    @Test
    void aScheduleTakesItsStepsOnItsOwnPaths() throws IOException {
        List<String> steps = new ArrayList<>();
        for (int near = 1; near <= 3; near++) {
            List<Integer> upwards = List.of(0, 1, 2, 3).subList(0, near + 1);
            List<Integer> downwards =
                    List.of(0, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4).subList(0, 14 - near);
            steps.add("[" + transfer(upwards) + "," + transfer(downwards) + "]");
        }
        Files.writeString(folder.resolve("s.json"), "{\"format\":1,\"steps\":" + steps + "}");
        String run = "--schedule s.json --bytes 1000000 --latency 0 --topology ring:16";
        assertPrints(run, "(3 steps)", "schedule routing, all ports", "time: 3 ms", "run it: 3 ms");
        assertPrints(run + " --routing dimension-order", "time: 6 ms");
        Outcome refused = simulate(run + " --failed-links 9-10").assertFailure();
        assertTrue(refused.stderr().contains("needs the link 10 -> 9"), refused::toString);
    }

    private static String transfer(List<Integer> path) {
        return "{\"origin\":0,\"from\":0,\"to\":" + path.getLast() + ",\"path\":" + path + "}";
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --collective bcast                                             | --topology
            --topology ring:4 --collective bcast --algorithm binomail      | binomial
            --topology ring:4 --collective bcast --ranks 5                 | 5 ranks do not fit
            --topology ring:4 --collective bcast --mapping 0-2,1           | CPU 1 to two ranks
            --topology ring:4 --collective bcast --bandwidth 100           | such as 200mbit
            --topology torus:64x64 --collective alltoall                   | limit of 2000000
            """)
    void refusesWithTheCause(String arguments, String cause) {
        Outcome outcome = simulate(arguments);
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains(cause), outcome::toString);
        assertFalse(outcome.stderr().contains("Exception"), outcome::toString);
    }
}
