package io.jmpi.bench.compare;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An installed C MPI. Its paths keep their links, since the wrappers go by the name that they are called by. */
public record CLibrary(Path mpicc, Path mpiexec) {
    /** Those on the PATH, each once. */
    static List<CLibrary> installed() throws IOException {
        Map<Path, CLibrary> byCompiler = new LinkedHashMap<>();
        for (String name : List.of("mpicc.openmpi", "mpicc.mpich", "mpicc")) {
            Optional<Path> mpicc = program(name);
            Optional<Path> mpiexec = mpicc.flatMap(CLibrary::launcherBeside);
            if (mpiexec.isPresent()) {
                byCompiler.putIfAbsent(mpicc.get().toRealPath(), new CLibrary(mpicc.get(), mpiexec.get()));
            }
        }
        if (byCompiler.isEmpty()) {
            throw new IOException("found no mpicc with an mpiexec beside it on the PATH. Install a C MPI"
                    + " (on Debian: libopenmpi-dev or libmpich-dev), or name one with --mpicc");
        }
        return List.copyOf(byCompiler.values());
    }

    /** Each name is a file or a program on the PATH. The launcher is by default the one beside the compiler. */
    public static CLibrary named(String mpicc, @Nullable String mpiexec) throws IOException {
        Path compiler = program(mpicc).orElseThrow(() -> new IOException("--mpicc: found no program " + mpicc));
        Path launcher = mpiexec == null
                ? launcherBeside(compiler)
                        .orElseThrow(() ->
                                new IOException("found no mpiexec beside " + compiler + "; name it with --mpiexec"))
                : program(mpiexec).orElseThrow(() -> new IOException("--mpiexec: found no program " + mpiexec));
        return new CLibrary(compiler, launcher);
    }

    private static Optional<Path> launcherBeside(Path mpicc) {
        String name = mpicc.getFileName().toString();
        String suffix = name.startsWith("mpicc") ? name.substring("mpicc".length()) : "";
        return program(mpicc.resolveSibling("mpiexec" + suffix).toString());
    }

    static Optional<Path> program(String name) {
        String folders = name.contains("/") ? "" : System.getenv().getOrDefault("PATH", "");
        return Stream.of(folders.split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, name).toAbsolutePath())
                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                .findFirst();
    }

    /** What the launcher says of itself; nothing if it has no such option. */
    String version(Children children) {
        try {
            return children.run(List.of(mpiexec.toString(), "--version"), Map.of());
        } catch (IOException e) {
            return "";
        }
    }

    /** Builds the C side of these rows, and returns the program. */
    Path build(RowSet set, String name, Children children) throws IOException {
        for (String file : List.of("timed.h", set.source)) {
            try (InputStream text = Objects.requireNonNull(CLibrary.class.getResourceAsStream(file))) {
                Files.copy(text, children.folder().resolve(file), StandardCopyOption.REPLACE_EXISTING);
            }
        }
        Path source = children.folder().resolve(set.source);
        Path program = children.folder().resolve(name);
        List<String> command = new ArrayList<>(
                List.of(mpicc.toString(), set.optimisation, source.toString(), "-o", program.toString()));
        Path libraries = mpicc.resolveSibling("../lib").normalize();
        if (Files.exists(libraries.resolve("libmpi.so"))) {
            command.add("-Wl,-rpath," + libraries);
        }
        try {
            children.run(command, Map.of());
        } catch (IOException first) {
            try {
                // The wrappers of a conda environment name a compiler that it need not have.
                children.run(command, Map.of("OMPI_CC", "cc", "MPICH_CC", "cc"));
            } catch (IOException second) {
                throw new IOException(mpicc + " could not build the benchmark: " + first.getMessage(), second);
            }
        }
        return program;
    }
}
