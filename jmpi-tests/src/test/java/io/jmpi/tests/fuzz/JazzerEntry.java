package io.jmpi.tests.fuzz;

import java.util.Arrays;
import java.util.List;

/** What Jazzer calls. An input's first byte chooses among the targets of the run, and the parser gets the rest. */
public final class JazzerEntry {
    private static List<Target> targets;

    private JazzerEntry() {}

    public static void fuzzerInitialize(String[] names) {
        targets = Arrays.stream(names).map(Target::valueOf).toList();
    }

    public static void fuzzerTestOneInput(byte[] input) {
        if (input.length > 0) {
            targets.get((input[0] & 0xFF) % targets.size()).accepts(Arrays.copyOfRange(input, 1, input.length));
        }
    }
}
