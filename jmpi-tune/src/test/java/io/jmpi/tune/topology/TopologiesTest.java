package io.jmpi.tune.topology;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tune.topology.Topology.Channel;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Networks by name and from files, against their textbook properties. */
class TopologiesTest {
    private final Path file;

    TopologiesTest(@TempDir Path folder) {
        file = folder.resolve("links.txt");
    }

    private static Topology named(String name, String... failed) throws IOException {
        return Topologies.of(name, 1, List.of(failed));
    }

    private Topology read(String text) throws IOException {
        return named(Files.writeString(file, text).toString());
    }

    private static void assertShape(String name, int routers, int cpus, int channels, int diameter) throws IOException {
        Topology topology = named(name);
        int farthest = Arrays.stream(topology.distancesTo(0)).max().orElseThrow();
        assertArrayEquals(
                new int[] {routers, cpus, channels, diameter},
                new int[] {
                    topology.routers(), topology.cpus(), topology.channels().size(), farthest
                },
                name);
    }

    private static void assertRefused(String cause, Executable action) {
        String message = String.valueOf(assertThrows(Exception.class, action).getMessage());
        assertTrue(message.contains(cause), message);
    }

    @Test
    void familiesHaveTheirSizesAndDiameters() throws IOException {
        assertShape("ring:16", 16, 16, 32, 8);
        assertShape("ring:2", 2, 2, 2, 1);
        assertShape("mesh:4x3", 12, 12, 34, 5);
        assertShape("torus:4x4x4", 64, 64, 384, 6);
        assertShape("torus:64x64", 4096, 4096, 16_384, 64);
        assertShape("hypercube:64", 64, 64, 384, 6);
        assertShape("octagon", 8, 8, 24, 2);
        assertShape("spidergon:16", 16, 16, 48, 4);
        assertShape("petersen", 10, 10, 30, 2);
        assertShape("heawood", 14, 14, 42, 3);
        assertShape("kautz:12", 12, 12, 36, 2);
        assertShape("kautz:36", 36, 36, 108, 3);
        assertShape("kautz:2,4", 24, 24, 48, 4);
        assertShape("fattree:4,3", 112, 64, 384, 6);
        assertShape("switch:6", 7, 6, 12, 2);
        assertShape("fattree:8", 20, 8, 48, 6);
    }

    @Test
    void namesAreReadAsPeopleTypeThem() throws IOException {
        for (String name : List.of("torus4x3", "TORUS:4X3", " Torus 4 x 3 ", "torus-4-3", "torus(4,3)")) {
            assertEquals(named("torus:4x3").channels(), named(name).channels(), name);
        }
        assertEquals(named("fattree:4,2").channels(), named("Fat-Tree16").channels());
        assertTrue(named("mesh:4x3").channel(0, 4) >= 0, "the first side varies fastest");
    }

    @Test
    void aRandomNetworkIsRegularConnectedAndFixedByItsSeed() throws IOException {
        for (int degree : new int[] {2, 3, 8, 29}) {
            Topology topology = named("random:30," + degree + ",7");
            Connectivity.require(topology);
            for (int router = 0; router < 30; router++) {
                assertEquals(degree, topology.leaving(router).length);
            }
        }
        assertEquals(
                named("random:30,3,1").channels(), named("random-regular:30,3").channels());
        assertNotEquals(
                named("random:30,3,1").channels(), named("random:30,3,2").channels());
    }

    @Test
    void unfitNamesSayWhy() {
        assertRefused("power of two", () -> named("hypercube:6"));
        assertRefused("ring:ROUTERS", () -> named("ring"));
        assertRefused("at least 1", () -> named("mesh:0x4"));
        assertRefused("must be even", () -> named("random:9,3"));
        assertRefused("no Kautz network", () -> named("kautz:13"));
        assertRefused("neither a file nor a name", () -> named("missing.txt"));
        for (String huge :
                List.of("torus:99999x99999x99999", "kautz:9,999999999", "fattree:2,999", "random:999999,4")) {
            assertRefused("at most 65536 routers", () -> named(huge));
        }
    }

    @Test
    void filesAreReadAsEditorsSaveThem() throws IOException {
        assertEquals(
                List.of(new Channel(0, 1), new Channel(1, 0), new Channel(1, 2), new Channel(2, 0)),
                read("\uFEFF# three\r\n\r\n 0\t1 # both\r\n1->2\r\n2 -> 0 \r\n1 0")
                        .channels());
        assertRefused("line 3: expected two router numbers", () -> read("0 1\n\n1 2 3\n"));
        assertRefused("line 1: expected two router numbers", () -> read("0 -1\n"));
        assertRefused("line 2: a link cannot join", () -> read("0 1\n1 1\n"));
        assertRefused("at most 65535", () -> read("0 99999999999999999999\n"));
        assertRefused("lists no links", () -> read("# nothing\n"));
    }

    @Test
    void failedLinksLoseOneDirectionOrBoth() throws IOException {
        Topology ring = named("ring:4", "0-1", "2->3");
        assertEquals(5, ring.channels().size());
        assertTrue(ring.channel(3, 2) >= 0);
        Connectivity.require(ring, List.of(0, 3), List.of(1, 2));
        assertRefused("disconnected", () -> Connectivity.require(ring));
        assertRefused("has no link 0-2", () -> named("ring:4", "0-2"));
    }
}
