package io.jmpi.tests.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertLinesMatch;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Transport;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("process")
class BenchCommandTest {
    private static final String TIME = " \\d+\\.\\d us";
    private static final String PERCENT = " (100|\\d?\\d)%";

    private static Command bench(String arguments) {
        return Command.of(arguments.split(" ")).prefix(Checkout.file("bin/jmpi"), "bench");
    }

    private static Command launched(int ranks, String arguments) {
        return bench(arguments).prefix(Checkout.file("bin/jmpiexec"), "-n", Integer.toString(ranks));
    }

    private static void assertPrints(List<String> patterns, Command command) {
        Outcome outcome = command.run().assertSuccess();
        assertLinesMatch(
                patterns, outcome.stdout().replaceAll(" +", " ").lines().toList(), outcome::toString);
    }

    private static List<String> progressOfReceives(int ranks, String mode) {
        String figures = " 1 MiB" + TIME + TIME + TIME + "(" + PERCENT + "| -)";
        return List.of(
                "Progress on " + ranks + " ranks, jmpi.progress=" + mode,
                "The share .*",
                "operation first size wait delay wait after progress",
                "receive receiver" + figures,
                "receive sender" + figures);
    }

    @Test
    void overlapHasARowForEachOperationAndOrder() {
        List<String> lines = new ArrayList<>(List.of(
                "Overlap on 2 ranks, jmpi.progress=on-demand",
                "The share .*",
                "and the share .*",
                "operation first size transfer one computes all compute hidden"));
        for (String row : List.of(
                "send sender",
                "send receiver",
                "receive receiver",
                "receive sender",
                "allreduce timed rank",
                "allreduce others",
                "bcast receiver",
                "bcast sender",
                "alltoall timed rank",
                "alltoall others")) {
            lines.add(row + " 512 KiB" + TIME + PERCENT + PERCENT + PERCENT);
        }
        assertPrints(lines, bench("overlap --sizes 512KiB --modes on-demand"));
    }

    @Test
    void progressHasATableForEachMode() {
        List<String> lines = new ArrayList<>(progressOfReceives(2, "dedicated"));
        lines.add("");
        lines.addAll(progressOfReceives(2, "none"));
        assertPrints(lines, bench("progress --sizes 1m --operations Receive --modes dedicated,none"));
    }

    @Test
    void runsAsTheRanksOfALauncher() {
        assertPrints(
                progressOfReceives(3, "on-demand"),
                launched(3, "progress --sizes 1m --operations receive").transport(Transport.TCP));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            overlap --sizes 12          | --sizes takes multiples of 8 from 8 to 256m, such as 64k,1m, not "12"
            overlap --sizes 1m,257m     | not "257m"
            progress --modes fast       | --modes takes on-demand, dedicated, none, not "fast"
            progress --operations send, | --operations takes send, receive, allreduce, bcast, alltoall, not ""
            """)
    void refusesBadOptions(String arguments, String message) {
        assertRefused(bench(arguments), message);
    }

    @Test
    void refusesWhatALaunchedJobCannotDo() {
        assertRefused(launched(1, "overlap"), "the job has one rank");
        assertRefused(launched(2, "overlap --modes none,dedicated"), "--modes takes one mode");
    }

    private static void assertRefused(Command command, String message) {
        Outcome outcome = command.run();
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains(message), outcome::toString);
    }
}
