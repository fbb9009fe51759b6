package io.jmpi.tests.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A folder that stands for a host's {@code /sys} and {@code /proc}. */
public record FakeHost(Path root) {
    /** An active device of InfiniBand's class. */
    public FakeHost verbs(String name, String driver, int node) {
        String folder = "sys/class/infiniband/" + name;
        return write(folder + "/node_type", "1: CA")
                .write(folder + "/ports/1/state", "4: ACTIVE")
                .write(folder + "/ports/1/rate", "200 Gb/sec (4X HDR)")
                .write(folder + "/device/uevent", "DRIVER=" + driver + "\nPCI_CLASS=20700")
                .write(folder + "/device/numa_node", String.valueOf(node));
    }

    public FakeHost cxi(int unit, int node, String state) {
        String folder = "sys/class/cxi/cxi" + unit + "/device";
        return write(folder + "/numa_node", String.valueOf(node))
                .write(folder + "/net/hsn" + unit + "/operstate", state);
    }

    public FakeHost write(String file, String line) {
        try {
            Files.createDirectories(root.resolve(file).getParent());
            Files.writeString(root.resolve(file), line + "\n");
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
