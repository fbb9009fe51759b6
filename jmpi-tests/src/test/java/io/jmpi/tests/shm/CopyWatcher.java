package io.jmpi.tests.shm;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Requires;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Runs ranks with the library {@code watch_copies.c} preloaded. */
record CopyWatcher(Path library) {
    static CopyWatcher buildIn(Path folder) {
        Path library = folder.resolve("watch-copies.so");
        String source = Checkout.file("jmpi-tests/src/test/c/watch_copies.c");
        Command.of(
                        Requires.program("cc"),
                        "-Wall",
                        "-Wextra",
                        "-Werror",
                        "-shared",
                        "-fPIC",
                        "-o",
                        library.toString(),
                        source)
                .run()
                .assertSuccess();
        return new CopyWatcher(library);
    }

    /** The command line of one rank. */
    String[] rank(Class<?> main) {
        List<String> words = new ArrayList<>(List.of("env", "LD_PRELOAD=" + library));
        Collections.addAll(
                words,
                Checkout.plainJvm(
                        "-XX:+UseG1GC",
                        "-XX:TieredStopAtLevel=1",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        Job.wholeClassPath(),
                        main.getName()));
        return words.toArray(String[]::new);
    }
}
