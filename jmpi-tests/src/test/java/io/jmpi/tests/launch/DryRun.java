package io.jmpi.tests.launch;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import java.util.List;

/** Asks jmpiexec what it would start. No host is contacted. */
final class DryRun {
    private DryRun() {}

    /** @param line arguments between spaces */
    static Command of(String line) {
        return Command.jmpiexec(("--dry-run " + line).split(" +"));
    }

    static List<String> lines(Command command) {
        return command.run().assertSuccess().stdout().lines().toList();
    }

    /** The host of each rank, between spaces. */
    static String hosts(Command command) {
        return lines(command).stream()
                .map(line -> line.replaceFirst("^rank \\d+ on (\\S+?):? .*", "$1"))
                .collect(joining(" "));
    }

    static void assertRefused(Command command, String cause) {
        Outcome outcome = command.run();
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertEquals(1, outcome.stderr().lines().count(), outcome::toString);
        assertTrue(outcome.stderr().contains(cause), outcome::toString);
    }
}
