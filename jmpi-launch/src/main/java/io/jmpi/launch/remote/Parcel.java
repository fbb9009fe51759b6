package io.jmpi.launch.remote;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/**
 * A file or folder of the launcher's that ranks need.
 *
 * @param path absolute and normal
 * @param stamp sums up names, sizes, times, and the contents of code and of small files; empty if whatever a host has under that path will do
 */
record Parcel(String path, String stamp) {
    static final String LIMITS = "1 GiB or 100,000 files";
    private static final long MAX_BYTES = 1L << 30;
    private static final int MAX_FILES = 100_000;
    private static final long SMALL_BYTES = 1 << 20;

    /** A host must have the same, unless it is too large to copy. */
    static Parcel exact(Path path) throws IOException {
        SortedMap<Path, BasicFileAttributes> files = files(path);
        if (files == null) {
            return new Parcel(path.toString(), "");
        }
        CRC32C sum = new CRC32C();
        for (Map.Entry<Path, BasicFileAttributes> file : files.entrySet()) {
            BasicFileAttributes attributes = file.getValue();
            String entry = file.getKey() + "\0" + attributes.size() + " "
                    + attributes.lastModifiedTime().toMillis();
            sum.update(entry.getBytes(StandardCharsets.UTF_8));
            if (!mayBeCode(file.getKey(), attributes)) {
                continue;
            }
            // A reproducible build gives every version of a file the same time, and often the same size.
            try (InputStream in = new CheckedInputStream(Files.newInputStream(file.getKey()), sum)) {
                in.transferTo(OutputStream.nullOutputStream());
            } catch (NoSuchFileException e) {
                // It went after the walk, as a log in a folder of classes may.
            }
        }
        return new Parcel(path.toString(), files.size() + "-" + sum.getValue());
    }

    /** The class path may be the working folder, whose large data files every host would otherwise read at each start. */
    private static boolean mayBeCode(Path file, BasicFileAttributes attributes) {
        String name = file.toString().toLowerCase(Locale.ROOT);
        return attributes.size() <= SMALL_BYTES
                || Stream.of(".jar", ".zip", ".class", ".so").anyMatch(name::endsWith);
    }

    boolean isOnThisHost() throws IOException {
        Path here = Path.of(path);
        return Files.exists(here) && (stamp.isEmpty() || exact(here).stamp().equals(stamp));
    }

    /** The regular files at or below a path, or null if they pass the {@link #LIMITS}. */
    static @Nullable SortedMap<Path, BasicFileAttributes> files(Path root) throws IOException {
        Walk walk = new Walk();
        Files.walkFileTree(root, Set.of(FileVisitOption.FOLLOW_LINKS), Integer.MAX_VALUE, walk);
        return walk.isTooLarge() ? null : walk.files;
    }

    private static final class Walk extends SimpleFileVisitor<Path> {
        private final SortedMap<Path, BasicFileAttributes> files = new TreeMap<>();
        private long bytes;

        @Override
        public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
            if (attributes.isRegularFile() && Files.isReadable(file)) {
                files.put(file, attributes);
                bytes += attributes.size();
            }
            return isTooLarge() ? FileVisitResult.TERMINATE : FileVisitResult.CONTINUE;
        }

        /** What cannot be read here could not be loaded by a rank here either. */
        @Override
        public FileVisitResult visitFileFailed(Path file, IOException e) {
            return FileVisitResult.CONTINUE;
        }

        boolean isTooLarge() {
            return bytes > MAX_BYTES || files.size() > MAX_FILES;
        }
    }
}
