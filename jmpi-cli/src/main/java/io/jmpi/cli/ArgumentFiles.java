package io.jmpi.cli;

import io.jmpi.text.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Files that a command line names, such as a hostfile: one that cannot be read is a fault of that line. */
final class ArgumentFiles {
    private static final int LARGEST_MIB = 4;

    private ArgumentFiles() {}

    static List<String> lines(String name) throws Refusal {
        try {
            return TextFiles.lines(Path.of(name), LARGEST_MIB);
        } catch (IOException e) {
            throw Refusal.usage(String.valueOf(e.getMessage()));
        }
    }
}
