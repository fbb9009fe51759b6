package io.jmpi.cli;

import java.io.File;
import java.io.IOException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * All that a compilation depended on, each with a fingerprint of how it was found: the contents of sources and jars, and
 * the names of the sources in every folder that was searched. Sizes and times would miss a change.
 */
final class CompilerInputs {
    private final Map<String, String> fingerprints = new LinkedHashMap<>();
    private boolean complete = true;

    /** Notes a file or a folder as it is now, unless it has been noted. It need not exist. */
    void add(File input) throws IOException {
        if (!fingerprints.containsKey(input.getAbsolutePath())) {
            fingerprints.put(input.getAbsolutePath(), fingerprintOf(input));
        }
    }

    /** Notes a file by the very bytes that were compiled. */
    void add(File file, byte[] contents) {
        fingerprints.put(file.getAbsolutePath(), new Fingerprint().add(contents).hex());
    }

    void addClassPathEntry(File entry) throws IOException {
        complete &= !entry.isDirectory();
        add(entry);
    }

    /** False if the class path has a folder, whose classes may change unseen. */
    boolean isComplete() {
        return complete;
    }

    List<String> paths() {
        return List.copyOf(fingerprints.keySet());
    }

    void addTo(Fingerprint sum) {
        for (Map.Entry<String, String> input : fingerprints.entrySet()) {
            sum.add(input.getKey()).add(input.getValue());
        }
    }

    private static String fingerprintOf(File input) throws IOException {
        if (input.isFile()) {
            return new Fingerprint().add(input).hex();
        }
        String[] names = input.list();
        if (names == null) {
            return "absent";
        }
        Arrays.sort(names);
        Fingerprint sources = new Fingerprint();
        for (String name : names) {
            if (name.endsWith(".java")) {
                sources.add(name);
            }
        }
        return sources.hex();
    }
}
