package io.jmpi.tests.following;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Schedule files for three ranks. */
final class Samples {
    /** A broadcast from rank 0, which rank 1 forwards. */
    static final String CHAIN = """
            {"format": 1, "pattern": "broadcast", "cpus": 3, "senders": [0], "receivers": [0, 1, 2], "steps": [
              [{"origin": 0, "from": 0, "to": 1, "path": [0, 1]}],
              [{"origin": 0, "from": 1, "to": 2, "path": [1, 2]}]
            ]}
            """;

    /** From rank 0 to rank 1 and then to rank 2, with only what a file must have. */
    static final String BARE = """
            {"format": 1, "steps": [[{"origin": 0, "from": 0, "to": 1}], [{"origin": 0, "from": 0, "to": 2}]]}
            """;

    private Samples() {}

    static Path write(Path folder, String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "schedule", ".json"), text);
    }
}
