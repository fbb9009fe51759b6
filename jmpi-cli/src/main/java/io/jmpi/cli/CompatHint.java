package io.jmpi.cli;

import io.jmpi.launch.Program;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.classfile.constantpool.MethodRefEntry;
import java.lang.classfile.constantpool.PoolEntry;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.ProviderNotFoundException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells a program that has failed which {@code --compat} it lacks. Only a failure pays for the search. */
final class CompatHint {
    private static final int MOST_FILES = 5000;
    private static final Pattern USES_MPI = Pattern.compile("\\bimport\\s+(static\\s+)?mpi\\.|\\bmpi\\.MPI\\b");
    /** A name in quotes is no use: programs that run on both libraries look for one. */
    private static final Pattern USES_EXPRESS = Pattern.compile("(?<![\\w\"./])(mpjbuf|mpjdev|xdev)[./][\\w*]");

    private static final Pattern CALL_ON_WORLD = Pattern.compile("COMM_WORLD\\s*\\.\\s*(\\w+)\\s*\\(");
    private static final Set<String> COMMUNICATORS = Set.of("mpi/Comm", "mpi/Intracomm");

    private final Set<Compat> candidates = EnumSet.allOf(Compat.class);
    private boolean usesMpi;
    private boolean usesExpress;
    private boolean bringsCompat;
    private boolean bringsExpress;

    private CompatHint() {}

    static Optional<String> forSource(Path source, @Nullable Compat given) throws IOException {
        CompatHint hint = new CompatHint();
        hint.bringsCompat = given != null;
        hint.bringsExpress = given == Compat.MPJ;
        String text = Files.readString(source, StandardCharsets.ISO_8859_1);
        hint.usesMpi = USES_MPI.matcher(text).find();
        hint.usesExpress = USES_EXPRESS.matcher(text).find();
        CALL_ON_WORLD.matcher(text).results().forEach(call -> hint.sawCall(call.group(1)));
        return hint.text();
    }

    static Optional<String> forProgram(Program.Java program) {
        List<String> path = new ArrayList<>(program.classPath());
        path.removeAll(Installation.rankClassPath());
        path.removeAll(Installation.readerClassPath());
        String main = program.mainClass();
        JavaCommand command = main == null ? JavaCommand.of(program.arguments()) : null;
        if (command != null) {
            main = command.program().getFirst();
            path = main.endsWith(".jar")
                    ? List.of(main)
                    : List.of(command.classPath().split(File.pathSeparator, -1));
        }
        if (main == null) {
            return Optional.empty();
        }
        CompatHint hint = new CompatHint();
        for (String entry : ProgramCache.expandWildcards(path)) {
            hint.search(Path.of(entry), main.endsWith(".jar") ? "" : main.replace('.', '/') + ".class");
        }
        return hint.text();
    }

    private void search(Path entry, String mainFile) {
        try (FileSystem jar = Files.isRegularFile(entry) ? FileSystems.newFileSystem(entry) : null) {
            Path root = jar == null ? entry : jar.getPath("/");
            Path mpi = root.resolve("mpi/MPI.class");
            bringsCompat |= Files.exists(mpi)
                    && Files.readString(mpi, StandardCharsets.ISO_8859_1).contains("io/jmpi/");
            bringsExpress |= Files.exists(root.resolve("mpjbuf/Buffer.class"));
            Path main = root.resolve(mainFile);
            // A folder may hold unrelated programs, so only a jar is searched beyond the main class.
            if (jar == null && Files.isRegularFile(main)) {
                read(main);
            } else if (jar != null && Files.exists(main)) {
                try (Stream<Path> files = Files.walk(root)) {
                    for (Path file : files.limit(MOST_FILES).toList()) {
                        if (file.toString().endsWith(".class")) {
                            read(file);
                        }
                    }
                }
            }
        } catch (IOException | UncheckedIOException | IllegalArgumentException | ProviderNotFoundException _) {
            // What cannot be read gives no hint; the job's own failure has been reported.
        }
    }

    private void read(Path classFile) throws IOException {
        for (PoolEntry entry : ClassFile.of().parse(classFile).constantPool()) {
            if (entry instanceof ClassEntry type) {
                usesExpress |= USES_EXPRESS.matcher(type.asInternalName()).lookingAt();
            } else if (entry instanceof MethodRefEntry call) {
                String owner = call.owner().asInternalName();
                usesMpi |= owner.equals("mpi/MPI");
                if (COMMUNICATORS.contains(owner)) {
                    usesMpi = true;
                    sawCall(call.name().stringValue());
                }
            }
        }
    }

    /** mpiJava's methods start with a capital, and Open MPI's do not. Both have {@code clone}. */
    private void sawCall(String method) {
        if (Character.isLetter(method.charAt(0))
                && !method.equals("clone")
                && candidates.size() == Compat.values().length) {
            candidates.removeIf(api -> (api == Compat.OPENMPI) == Character.isUpperCase(method.charAt(0)));
        }
    }

    private Optional<String> text() {
        if (usesMpi && usesExpress && !(bringsCompat && bringsExpress)) {
            return Optional.of("the program uses classes that only MPJ Express has: run it with --compat mpj");
        }
        String advice = candidates.stream().map(Compat::advice).collect(Collectors.joining("; or "));
        return usesMpi && !bringsCompat ? Optional.of("the program uses the package mpi: " + advice) : Optional.empty();
    }
}
