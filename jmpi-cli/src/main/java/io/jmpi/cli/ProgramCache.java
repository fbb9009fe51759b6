package io.jmpi.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Keeps compiled source programs, so that a rerun starts without the compiler. For each program, {@code KEY.sources}
 * holds the main class and the files that were compiled, and a folder named after those files' contents holds the
 * classes. Both appear by a rename and a folder never changes, so jobs can share the cache without a lock.
 */
final class ProgramCache {
    private static final String FOLDER_WITH_FORMAT = "jmpi/programs-1";
    private static final long KEEP_DAYS = 30;

    record Compiled(Path classes, String mainClass) {}

    private ProgramCache() {}

    static Compiled compile(Path source, List<String> libraryPath, List<String> userPath, boolean preview)
            throws Refusal, IOException {
        List<String> classPath = new ArrayList<>(libraryPath);
        classPath.addAll(expandWildcards(userPath));
        String key = key(source, classPath, preview);
        Path cache = folder();
        Compiled cached = key == null || cache == null ? null : find(cache, key);
        if (cached != null) {
            return cached;
        }
        Path classes = cache == null
                ? Files.createTempDirectory("jmpiexec-classes-")
                : Files.createTempDirectory(cache, "new");
        // Unless it is renamed into the cache, it goes however the job ends.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> removeTree(classes.toFile())));
        SourceCompiler.Result result = new SourceCompiler(classPath, preview).compile(source, classes);
        if (cache != null) {
            removeUnused(cache);
        }
        return key == null || cache == null
                ? new Compiled(classes, result.mainClass())
                : store(cache, key, classes, result);
    }

    /** Null where the user has no cache folder that can be written. */
    private static @Nullable Path folder() {
        Map<String, String> environment = System.getenv();
        String base = environment.getOrDefault("XDG_CACHE_HOME", "");
        if (!base.startsWith("/")) {
            base = environment.getOrDefault("HOME", "") + "/.cache";
        }
        File folder = new File(base, FOLDER_WITH_FORMAT);
        boolean exists = folder.mkdirs() || folder.isDirectory();
        return exists && folder.canWrite() && !base.contains(File.pathSeparator) ? folder.toPath() : null;
    }

    /** Null if the class path has a folder, whose classes may have changed unseen. */
    private static @Nullable String key(Path source, List<String> classPath, boolean preview) {
        Fingerprint key = new Fingerprint().add(source.toAbsolutePath().toString());
        key.add(System.getProperty("java.runtime.version") + " " + preview);
        for (String entry : classPath) {
            File file = new File(entry).getAbsoluteFile();
            if (file.isDirectory()) {
                return null;
            }
            key.add(file + " " + file.length() + " " + file.lastModified());
        }
        return key.hex();
    }

    private static @Nullable Compiled find(Path cache, String key) {
        try {
            Path index = cache.resolve(key + ".sources");
            String[] lines = Files.readString(index).split("\n", -1);
            Map<String, byte[]> sources = new LinkedHashMap<>();
            for (int i = 1; i < lines.length; i++) {
                sources.put(lines[i], Files.readAllBytes(Path.of(lines[i])));
            }
            Path classes = classesOf(cache, key, sources);
            long now = System.currentTimeMillis();
            boolean present =
                    classes.toFile().setLastModified(now) && index.toFile().setLastModified(now);
            return present ? new Compiled(classes, lines[0]) : null;
        } catch (IOException e) {
            return null;
        }
    }

    private static Compiled store(Path cache, String key, Path classes, SourceCompiler.Result result)
            throws IOException {
        Path kept = classesOf(cache, key, result.sources());
        try {
            Files.move(classes, kept, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            // Another job may have compiled the same text first.
            if (!Files.isDirectory(kept)) {
                throw e;
            }
        }
        Path index = Files.createTempFile(cache, "new", ".sources");
        Files.writeString(
                index,
                result.mainClass() + "\n" + String.join("\n", result.sources().keySet()));
        Files.move(index, cache.resolve(key + ".sources"), StandardCopyOption.ATOMIC_MOVE);
        return new Compiled(kept, result.mainClass());
    }

    private static Path classesOf(Path cache, String key, Map<String, byte[]> sources) {
        Fingerprint contents = new Fingerprint();
        for (Map.Entry<String, byte[]> source : sources.entrySet()) {
            contents.add(source.getKey()).add(source.getValue());
        }
        return cache.resolve(key + "-" + contents.hex());
    }

    /** {@code java} reads {@code lib/*} as the jars in {@code lib}, but the compiler's API does not. */
    static List<String> expandWildcards(List<String> path) {
        List<String> expanded = new ArrayList<>();
        for (String entry : path) {
            if (entry.equals("*") || entry.endsWith("/*")) {
                for (File file : children(new File(entry).getAbsoluteFile().getParentFile())) {
                    if (file.getName().endsWith(".jar") || file.getName().endsWith(".JAR")) {
                        expanded.add(file.getPath());
                    }
                }
            } else {
                expanded.add(entry);
            }
        }
        return expanded;
    }

    private static void removeUnused(Path cache) {
        long oldest = System.currentTimeMillis() - Duration.ofDays(KEEP_DAYS).toMillis();
        for (File entry : children(cache.toFile())) {
            if (entry.lastModified() < oldest) {
                removeTree(entry);
            }
        }
    }

    private static void removeTree(File file) {
        if (!file.delete() && !Files.isSymbolicLink(file.toPath())) {
            for (File child : children(file)) {
                removeTree(child);
            }
            file.delete();
        }
    }

    private static List<File> children(File folder) {
        File[] children = folder.listFiles();
        return children == null ? List.of() : Arrays.asList(children);
    }
}
