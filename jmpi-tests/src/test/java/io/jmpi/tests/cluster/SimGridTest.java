package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The simulator beside SimGrid's plain linear model, each running its own code for an algorithm on a 4 x 4 torus. */
@Tag("process")
class SimGridTest {
    private static final Pattern TIME = Pattern.compile("time: (\\S+) ms");

    @TempDir
    static Path folder;

    @BeforeAll
    static void describeTorus() throws IOException {
        Command.of(Requires.program("smpicc"), "-Wall", "-Wextra", "-Werror", "-o", "collective")
                .append(Checkout.file("jmpi-tests/src/test/c/simgrid_collective.c"))
                .directory(folder)
                .run()
                .assertSuccess();
        Files.writeString(folder.resolve("torus.xml"), """
            <?xml version="1.0"?>
            <!DOCTYPE platform SYSTEM "https://simgrid.org/simgrid.dtd">
            <platform version="4.1">
              <cluster id="torus" prefix="n" suffix="" radical="0-15" speed="1Gf" bw="1GBps" lat="1us" topology="TORUS"
                  topo_parameters="4,4" sharing_policy="SPLITDUPLEX" loopback_bw="1000GBps" loopback_lat="0"/>
            </platform>
            """);
        Files.write(
                folder.resolve("hosts"),
                IntStream.range(0, 16).mapToObj(host -> "n" + host).toList());
    }

    /** Messages contend for links in the last two. */
    @ParameterizedTest
    @CsvSource({
        "bcast, 4194304, binomial, binomial_tree",
        "allgather, 1048576, recursive-doubling, rdb",
        "alltoall, 1048576, direct, basic_linear"
    })
    void agrees(String collective, String bytes, String ourName, String theirName) {
        Outcome theirs = Command.of(Requires.program("smpirun"), "-np", "16", "-platform", "torus.xml")
                .append("-hostfile", "hosts", "--cfg=network/model:CM02", "--cfg=network/crosstraffic:0")
                .append("--cfg=network/TCP-gamma:0", "--cfg=smpi/simulate-computation:no")
                .append("--cfg=smpi/" + collective + ":" + theirName, "./collective", collective, bytes)
                .directory(folder)
                .run()
                .assertSuccess();
        Outcome ours = Command.of(Checkout.file("bin/jmpi"), "simulate", "--topology", "torus:4x4", "--ports", "all")
                .append("--latency", "1us", "--bandwidth", "1GB/s")
                .append("--collective", collective, "--algorithm", ourName, "--bytes", bytes)
                .run()
                .assertSuccess();
        Matcher time = TIME.matcher(ours.stdout());
        assertTrue(time.find(), ours::toString);
        double expectedMillis = 1e3 * Double.parseDouble(theirs.stdout().strip());
        assertEquals(expectedMillis, Double.parseDouble(time.group(1)), 0.15 * expectedMillis);
    }
}
