package io.jmpi.core.shm;

import java.io.File;
import java.io.IOException;
import java.util.BitSet;

/** The processors on which Linux lets this process run. */
public final class Affinity {
    private static final String ALLOWED = "\nCpus_allowed_list:";

    private Affinity() {}

    /** Empty where the system does not tell. */
    public static BitSet allowedProcessors() {
        try {
            String status = KernelFiles.read(new File("/proc/self/status"));
            int start = status.indexOf(ALLOWED);
            return start < 0
                    ? new BitSet()
                    : parse(status.substring(start + ALLOWED.length()).split("\n", 2)[0]);
        } catch (IOException | NumberFormatException e) {
            return new BitSet();
        }
    }

    /** A list such as {@code 0-3,8}. */
    static BitSet parse(String list) {
        BitSet processors = new BitSet();
        for (String range : list.strip().split(",", -1)) {
            String[] ends = range.split("-", 2);
            processors.set(Integer.parseInt(ends[0]), Integer.parseInt(ends[ends.length - 1]) + 1);
        }
        return processors;
    }
}
