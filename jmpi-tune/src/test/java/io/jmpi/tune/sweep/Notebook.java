package io.jmpi.tune.sweep;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Remembers results, in a file too if one is given, so that a sweep can be stopped and taken up again. */
final class Notebook {
    private final Map<String, Timing> known = new HashMap<>();
    private final @Nullable Path file;

    Notebook(@Nullable Path file) throws IOException {
        this.file = file;
        for (String line : file != null && Files.exists(file) ? Files.readAllLines(file) : List.<String>of()) {
            String[] fields = line.split("\t", -1);
            if (fields.length != 3 || !fields[2].matches("true|false")) {
                throw new IOException(file + " has a line that no sweep wrote: " + line);
            }
            known.put(fields[0], new Timing(Double.parseDouble(fields[1]), Boolean.parseBoolean(fields[2])));
        }
    }

    Timing get(String key, Supplier<Timing> work) {
        Timing timing = known.get(key);
        if (timing == null) {
            timing = work.get();
            put(key, timing);
        }
        return timing;
    }

    void put(String key, Timing timing) {
        if (known.put(key, timing) == null && file != null) {
            try {
                String line = key + "\t" + timing.seconds() + "\t" + timing.exact() + "\n";
                Files.writeString(file, line, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
