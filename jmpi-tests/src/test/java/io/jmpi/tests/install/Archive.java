package io.jmpi.tests.install;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The archive of this build, unpacked outside the checkout into a folder with a space in its name. */
record Archive(Path root, Path cache) {
    static final String VERSION = "0.1.0";

    static Archive unpackInto(Path folder) throws IOException {
        Path parent = Files.createDirectory(folder.resolve("my programs"));
        Command.of("tar", "-xzf", Checkout.file("jmpi-archive/target/jmpi-" + VERSION + ".tar.gz"))
                .directory(parent)
                .run()
                .assertSuccess();
        return new Archive(parent.resolve("jmpi-" + VERSION), folder.resolve("cache"));
    }

    String file(String name) {
        return root.resolve(name).toString();
    }

    /** One of its commands, such as {@code bin/jmpi}, which leaves the user's own cache alone. */
    Command command(String name, String... arguments) {
        return Command.of(arguments)
                .prefix(file(name))
                .env("XDG_CACHE_HOME", cache.toString())
                .directory(cache.getParent());
    }
}
