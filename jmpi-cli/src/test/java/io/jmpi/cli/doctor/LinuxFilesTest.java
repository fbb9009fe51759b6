package io.jmpi.cli.doctor;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LinuxFilesTest {
    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).resolveSibling("."));
        Files.writeString(root.resolve(file), text);
    }

    private void card(String name, String state, String speed, boolean hardware) throws IOException {
        String folder = "sys/class/net/" + name;
        write(folder + "/operstate", state + "\n");
        write(folder + "/speed", speed + "\n");
        write(folder + "/mtu", "1500\n");
        if (hardware) {
            write(folder + "/device", "");
        }
    }

    @Test
    void readsLimitsProcessorsAndMemory() throws IOException {
        write("proc/self/limits", """
                Limit                     Soft Limit           Hard Limit           Units
                Max processes             unlimited            unlimited            processes
                Max open files            1024                 4096                 files
                """);
        write("proc/cpuinfo", "processor\t: 0\nmodel name\t: Chip 9: fast\n\nprocessor\t: 1\nmodel name\t: Chip\n");
        write("proc/meminfo", "MemTotal:        2048 kB\nMemFree:    1 kB\n");
        LinuxFiles linux = new LinuxFiles(root);
        assertEquals(1024, linux.limit("Max open files"));
        assertEquals(Long.MAX_VALUE, linux.limit("Max processes"));
        assertEquals(2, linux.processors());
        assertEquals("Chip 9: fast", linux.processorModel());
        assertEquals(2 << 20, linux.memoryBytes());
    }

    @Test
    void listsTheCardsThatAreUp() throws IOException {
        card("ib0", "up", "100000", true);
        card("eth0", "up", "2500", true);
        card("eth1", "down", "-1", true);
        card("ens3", "up", "-1", true);
        card("veth1", "up", "10000", false);
        assertEquals(
                List.of("ens3 (MTU 1500)", "eth0 (2500 Mb/s, MTU 1500)", "ib0 (100 Gb/s, MTU 1500)"),
                new LinuxFiles(root).networkCards());
    }

    @Test
    void anotherSystemHasNoAnswers() {
        LinuxFiles linux = new LinuxFiles(root);
        assertEquals(-1, linux.limit("Max open files"));
        assertEquals(0, linux.memoryBytes());
        assertEquals(List.of(), linux.networkCards());
    }
}
