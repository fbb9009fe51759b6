package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Requires;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A network namespace that holds only one command, whose connections may therefore be reset. */
final class OwnNetwork {
    /** Names the namespace of the tests, in which nothing may be reset. */
    private static final String OUTSIDE = "JMPITEST_OUTER_NETWORK";

    private static final String SET_UP = "PATH=$PATH:/usr/sbin:/sbin; ip link set lo up && exec \"$@\"";

    private OwnNetwork() {}

    static Command around(Command command) {
        Requires.that(
                enter(Command.of("ss", "-V")).run().exitCode() == 0,
                "unshare, and ip and ss from the package iproute2");
        return enter(command);
    }

    private static Command enter(Command command) {
        return command.env(OUTSIDE, namespace()).prefix("unshare", "-rn", "sh", "-c", SET_UP, "sh");
    }

    /** From inside: resets every connection. */
    static void resetAll() {
        assertNotEquals(0, reset(List.of()), "nothing was reset; the kernel needs CONFIG_INET_DIAG_DESTROY");
    }

    /** From inside: resets the connections that a filter of {@code ss} selects, and returns how many. */
    static int reset(List<String> filter) {
        return sockets("-KtnH", filter).size();
    }

    /** From inside: the two ports of each connection, as filters. */
    static List<List<String>> connections() {
        return sockets("-tnH", List.of()).stream()
                .map(line -> line.strip().split("\\s+", -1))
                .map(fields -> List.of("src", fields[2], "dst", fields[3]))
                .toList();
    }

    private static List<String> sockets(String options, List<String> filter) {
        assertNotNull(System.getenv(OUTSIDE), "not in a network of its own");
        assertNotEquals(System.getenv(OUTSIDE), namespace(), "not in a network of its own");
        ProcessBuilder ss = new ProcessBuilder("ss", options, "state", "established");
        ss.command().addAll(filter);
        try {
            Process process = ss.redirectError(ProcessBuilder.Redirect.INHERIT).start();
            List<String> lines = process.inputReader().readAllLines();
            assertEquals(0, process.onExit().join().exitValue());
            return lines;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String namespace() {
        try {
            return Files.readSymbolicLink(Path.of("/proc/self/ns/net")).toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
