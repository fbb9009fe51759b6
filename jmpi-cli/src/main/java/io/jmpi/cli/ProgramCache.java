package io.jmpi.cli;

import io.jmpi.text.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Keeps compiled source programs, so that a rerun starts without the compiler. For each program, {@code KEY.index} has
 * these lines: a seal, the folder of the classes, the main class, and the compiler's inputs. The seal is a fingerprint of
 * all of them with their contents, so a change and damage alike lead to a new compilation. An index appears by a rename
 * and a folder never changes, so jobs can share the cache without a lock.
 */
final class ProgramCache {
    private static final String FOLDER_WITH_FORMAT = "jmpi/programs-1";
    private static final long KEEP_DAYS = 30;
    private static final int FIRST_INPUT_LINE = 3;

    record Compiled(Path classes, String mainClass) {}

    private ProgramCache() {}

    static Compiled compile(Path source, List<String> libraryPath, List<String> userPath, List<String> options)
            throws Refusal, IOException {
        List<String> classPath = new ArrayList<>(libraryPath);
        classPath.addAll(expandWildcards(userPath));
        String key = key(source, classPath, options);
        Path cache = folder();
        Compiled cached = cache == null ? null : find(cache, key);
        if (cached != null) {
            return cached;
        }
        SourceCompiler.Result result = new SourceCompiler(classPath, options).compile(source);
        if (cache != null) {
            removeUnused(cache);
            cached = result.inputs().isComplete() ? store(cache, key, result) : null;
        }
        return cached != null ? cached : forThisJob(cache, result);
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

    private static String key(Path source, List<String> classPath, List<String> options) {
        Fingerprint key = new Fingerprint().add(source.toAbsolutePath().toString());
        key.add(System.getProperty("java.home")).add(System.getProperty("java.runtime.version") + " " + options);
        for (String entry : classPath) {
            key.add(new File(entry).getAbsolutePath());
        }
        return key.hex();
    }

    private static @Nullable Compiled find(Path cache, String key) {
        try {
            Path index = cache.resolve(key + ".index");
            String[] lines = Files.readString(index).split("\n", -1);
            if (lines.length <= FIRST_INPUT_LINE) {
                return null;
            }
            Compiled compiled = new Compiled(cache.resolve(lines[1]), lines[2]);
            CompilerInputs inputs = new CompilerInputs();
            for (int i = FIRST_INPUT_LINE; i < lines.length; i++) {
                inputs.add(new File(lines[i]));
            }
            long now = System.currentTimeMillis();
            return lines[1].startsWith(key)
                            && seal(compiled, inputs).equals(lines[0])
                            && compiled.classes().toFile().setLastModified(now)
                            && index.toFile().setLastModified(now)
                    ? compiled
                    : null;
        } catch (IOException | InvalidPathException e) {
            return null;
        }
    }

    /** Null if the cache has no room, or fails in another way. */
    private static @Nullable Compiled store(Path cache, String key, SourceCompiler.Result result) {
        Path classes = null;
        try {
            classes = write(Files.createTempDirectory(cache, key + "-"), result);
            Compiled compiled = new Compiled(classes, result.mainClass());
            List<String> lines = new ArrayList<>(
                    List.of(seal(compiled, result.inputs()), classes.toFile().getName(), result.mainClass()));
            lines.addAll(result.inputs().paths());
            TextFiles.write(cache.resolve(key + ".index"), String.join("\n", lines));
            return compiled;
        } catch (IOException e) {
            if (classes != null) {
                removeTree(classes.toFile());
            }
            return null;
        }
    }

    /** The classes go however the job ends. */
    private static Compiled forThisJob(@Nullable Path cache, SourceCompiler.Result result) throws Refusal {
        Path temporary = Path.of(System.getProperty("java.io.tmpdir"));
        List<String> failures = new ArrayList<>();
        for (Path place : cache == null ? List.of(temporary) : List.of(cache, temporary)) {
            try {
                Path classes = write(Files.createTempDirectory(place, "jmpiexec-classes-"), result);
                Runtime.getRuntime().addShutdownHook(new Thread(() -> removeTree(classes.toFile())));
                return new Compiled(classes, result.mainClass());
            } catch (IOException e) {
                failures.add(place + " (" + e.getMessage() + ")");
            }
        }
        throw new Refusal(1, "cannot write the compiled program to " + String.join(", nor to ", failures));
    }

    /** Returns the folder, or removes it. */
    private static Path write(Path folder, SourceCompiler.Result result) throws IOException {
        try {
            for (Map.Entry<String, byte[]> type : result.classes().entrySet()) {
                Path file = folder.resolve(type.getKey());
                Files.createDirectories(Objects.requireNonNull(file.getParent()));
                Files.write(file, type.getValue());
            }
            return folder;
        } catch (IOException e) {
            removeTree(folder.toFile());
            throw e;
        }
    }

    private static String seal(Compiled compiled, CompilerInputs inputs) throws IOException {
        Fingerprint seal = new Fingerprint().add(compiled.mainClass());
        inputs.addTo(seal);
        addTree(seal, compiled.classes().toFile());
        return seal.hex();
    }

    private static void addTree(Fingerprint sum, File file) throws IOException {
        sum.add(file.getPath());
        if (file.isFile()) {
            sum.add(file);
        }
        for (File child : new TreeSet<>(children(file))) {
            addTree(sum, child);
        }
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
