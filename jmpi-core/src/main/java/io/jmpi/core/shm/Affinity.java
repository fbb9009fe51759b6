package io.jmpi.core.shm;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;

/** The processors on which Linux lets this process run. */
public final class Affinity {
    private static final String ALLOWED = "Cpus_allowed_list:";

    private Affinity() {}

    /** Empty where the system does not tell. */
    public static BitSet allowedProcessors() {
        BitSet allowed = new BitSet();
        try {
            for (String line : Files.readAllLines(Path.of("/proc/self/status"))) {
                if (line.startsWith(ALLOWED)) {
                    for (String range : line.substring(ALLOWED.length()).strip().split(",", -1)) {
                        String[] ends = range.split("-", 2);
                        allowed.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
                    }
                }
            }
        } catch (IOException | NumberFormatException e) {
            allowed.clear();
        }
        return allowed;
    }
}
