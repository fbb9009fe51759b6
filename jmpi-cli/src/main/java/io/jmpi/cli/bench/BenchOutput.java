package io.jmpi.cli.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.cli.Refusal;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;

/** Names the three files of a run: as the user asked, or else so that they replace nothing. */
final class BenchOutput {
    private static final List<String> ENDINGS = List.of(".json", ".csv", ".html");

    /** Leaves room, in a name of 255 bytes, for an ending and the marks of a draft. */
    private static final int LONGEST_NAME_BYTES = 230;

    private final Path folder;
    private final boolean isNamed;
    private String stem;

    /** @param path a folder, or the files' path with or without an ending */
    BenchOutput(String path) throws Refusal {
        isNamed = !path.endsWith("/") && !Files.isDirectory(Path.of(path));
        int start = isNamed ? path.lastIndexOf('/') + 1 : path.length();
        folder = Path.of(path.substring(0, start)).normalize();
        stem = isNamed
                ? path.substring(start).replaceFirst("(?i)\\.(json|csv|html)$", "")
                : "jmpi-bench-"
                        + LocalDateTime.now(ZoneId.systemDefault())
                                .format(DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss"));
        if (path.isBlank() || stem.isBlank() || stem.getBytes(UTF_8).length > LONGEST_NAME_BYTES) {
            throw Refusal.usage("--output takes a folder, or a name of 1 to " + LONGEST_NAME_BYTES + " bytes, not \""
                    + path + "\"");
        }
    }

    /** Only the host that writes can tell. */
    void requireWritable() throws Refusal {
        Path absolute = folder.toAbsolutePath();
        if (!Files.isDirectory(absolute)) {
            throw Refusal.usage("cannot write results into " + absolute + ": no such folder");
        }
        try {
            Files.delete(Files.createTempFile(absolute, ".jmpi-bench", null));
        } catch (IOException e) {
            throw Refusal.usage("cannot write results into " + absolute + ". Name another folder with --output.");
        }
        for (String ending : ENDINGS) {
            if (isNamed && Files.isDirectory(file(ending))) {
                throw Refusal.usage("cannot write results to " + file(ending) + ": it is a folder");
            }
        }
    }

    /** Settles the name, before the first write. No file of an earlier run stays under it. */
    void claim() throws IOException {
        if (isNamed) {
            Files.deleteIfExists(file(".csv"));
            Files.deleteIfExists(file(".html"));
            return;
        }
        String first = stem;
        for (int attempt = 2; !createdAnew(); attempt++) {
            stem = first + "-" + attempt;
        }
    }

    private boolean createdAnew() throws IOException {
        if (ENDINGS.stream().anyMatch(ending -> Files.exists(file(ending), LinkOption.NOFOLLOW_LINKS))) {
            return false;
        }
        try {
            Files.createFile(file(".json"));
            return true;
        } catch (FileAlreadyExistsException e) {
            return false; // Another run began in the same second.
        }
    }

    String stem() {
        return stem;
    }

    Path file(String ending) {
        return folder.resolve(stem + ending);
    }
}
