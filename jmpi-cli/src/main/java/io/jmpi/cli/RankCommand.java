package io.jmpi.cli;

import io.jmpi.launch.Program;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Turns a program in any of jmpiexec's four forms into what its ranks run. */
final class RankCommand {
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;

    private final Section section;
    private final boolean local;
    private final List<String> jvmOptions = new ArrayList<>();
    private final List<String> classPath = new ArrayList<>();
    private final @Nullable Compat compat;

    /** @param local whether all its ranks run on this host; another host may have files that this one lacks */
    RankCommand(Section section, Options job, boolean local) throws Refusal {
        this.section = section;
        this.local = local;
        for (Options.Given option : job.followedBy(section.options()).all(ExecOption.JVM)) {
            jvmOptions.add(option.value());
        }
        addToClassPath(section.options().value(ExecOption.CLASS_PATH));
        String api = section.options().value(ExecOption.COMPAT);
        compat = api == null ? null : Compat.named(api);
    }

    private void addToClassPath(@Nullable String path) {
        if (path != null) {
            classPath.addAll(List.of(path.split(File.pathSeparator, -1)));
        }
    }

    Program program() throws Refusal, IOException {
        List<String> words = section.words();
        if (compat != null && new File(words.getFirst()).getName().equals("java")) {
            JavaCommand command = JavaCommand.of(words.subList(1, words.size()));
            if (command == null) {
                throw Refusal.usage("with --compat, java must be followed by a main class, a jar or a source file");
            }
            jvmOptions.addAll(command.options());
            words = command.program();
            addToClassPath(words.getFirst().endsWith(".jar") ? null : command.classPath());
        }
        return program(words.getFirst(), words.subList(1, words.size()));
    }

    private Program program(String name, List<String> arguments) throws Refusal, IOException {
        if (name.endsWith(".java")) {
            ProgramCache.Compiled compiled = compile(existing(name));
            return mainClass(List.of(compiled.classes().toString()), compiled.mainClass(), arguments);
        } else if (name.endsWith(".jar")) {
            return mainClass(List.of(name), mainClassOf(existing(name)), arguments);
        } else if (!classPath.isEmpty()) {
            return mainClass(List.of(), name, arguments);
        } else if (compat != null) {
            return mainClass(List.of("."), name, arguments);
        } else if (new File(name).getName().equals("jmpi") && arguments.indexOf("doctor") == 0) {
            // As a Java program, the doctor is copied to hosts that lack jmpi, and finds the JDK that ranks would.
            List<String> tools = List.of(Installation.cliJar().toString(), Installation.libraries() + "/*");
            return mainClass(tools, Jmpi.class.getName(), arguments);
        } else if (name.equals("java")) {
            // The java on the PATH may be too old for jmpi. A path to one is taken as it is.
            return new Program.Java(jvmOptions, List.of(), null, arguments);
        }
        List<String> words = new ArrayList<>(List.of(executable(name)));
        words.addAll(arguments);
        return new Program.Executable(words);
    }

    private ProgramCache.Compiled compile(Path source) throws Refusal, IOException {
        try {
            return ProgramCache.compile(source, libraryPath(), classPath, compilerOptions());
        } catch (Refusal e) {
            Optional<String> hint = CompatHint.forSource(source, compat);
            throw hint.isEmpty() ? e : new Refusal(e.exitCode(), e.getMessage() + "; " + hint.get());
        }
    }

    /** Those of the JVM's options that {@code java File.java} passes to the compiler too. */
    private List<String> compilerOptions() {
        List<String> options = new ArrayList<>();
        for (String option : jvmOptions) {
            if (option.equals("--enable-preview") || option.startsWith("--add-exports=")) {
                options.add(option);
            } else if (option.startsWith("--add-modules=")) {
                List<String> modules = new ArrayList<>(
                        List.of(option.substring(option.indexOf('=') + 1).split(",", -1)));
                modules.remove("ALL-DEFAULT"); // the compiler always has those, and refuses the word
                if (!modules.isEmpty()) {
                    options.add("--add-modules=" + String.join(",", modules));
                }
            }
        }
        return options;
    }

    /** It goes first, so that the original library does no harm on a program's own class path. */
    private List<String> libraryPath() {
        return compat == null ? Installation.rankClassPath() : compat.classPath();
    }

    private Program mainClass(List<String> programPath, String name, List<String> arguments) {
        List<String> path = libraryPath();
        path.addAll(programPath);
        path.addAll(classPath);
        path.addAll(Installation.readerClassPath());
        if (compat != Compat.MPJ) {
            return new Program.Java(jvmOptions, path, name, arguments);
        }
        List<String> words = new ArrayList<>(List.of(name));
        words.addAll(arguments);
        return new Program.Java(jvmOptions, path, Compat.MPJ_STARTER, words);
    }

    private static Path existing(String name) throws Refusal {
        Path file = Path.of(name);
        if (!Files.isRegularFile(file)) {
            throw new Refusal(1, name + (Files.exists(file) ? " is not a file" : ": no such file"));
        }
        return file;
    }

    private static String mainClassOf(Path jar) throws Refusal {
        try (JarFile file = new JarFile(jar.toFile(), false)) {
            Manifest manifest = file.getManifest();
            String name = manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.MAIN_CLASS);
            if (name == null || name.isBlank()) {
                throw new Refusal(1, jar + " names no Main-Class. Give one: jmpiexec -cp " + jar + " CLASS");
            }
            return name.strip();
        } catch (IOException e) {
            throw new Refusal(1, jar + " cannot be read as a jar: " + e.getMessage());
        }
    }

    private String executable(String name) throws Refusal {
        if (name.contains("/")) {
            return executableAt(name);
        }
        String searchPath = section.options().value(ExecOption.SEARCH_PATH);
        File found = searchPath == null ? null : search(searchPath, name);
        if (found != null) {
            return found.getAbsolutePath();
        }
        if (local && search(System.getenv().getOrDefault("PATH", "/bin:/usr/bin"), name) == null) {
            String hint = isExecutable(new File(name))
                    ? "For the one in this folder, write ./" + name
                    : "For a main class, give its class path: jmpiexec -cp FOLDER " + name;
            throw new Refusal(NOT_FOUND, name + " is not on the PATH. " + hint);
        }
        return name;
    }

    /** A relative path starts from the ranks' folder, or else from the launcher's. */
    private String executableAt(String path) throws Refusal {
        String folder = section.options().value(ExecOption.FOLDER);
        File file = new File(path);
        if (folder != null && !file.isAbsolute()) {
            if (isExecutable(file) && !new File(folder, path).exists()) {
                return file.getAbsolutePath();
            }
            file = new File(folder, path);
        }
        if (local && !isExecutable(file)) {
            throw file.exists()
                    ? new Refusal(NOT_EXECUTABLE, path + " is not executable")
                    : new Refusal(NOT_FOUND, path + ": no such file");
        }
        return path;
    }

    private static @Nullable File search(String folders, String name) {
        for (String folder : folders.split(File.pathSeparator, -1)) {
            File file = new File(folder.isEmpty() ? "." : folder, name);
            if (isExecutable(file)) {
                return file;
            }
        }
        return null;
    }

    private static boolean isExecutable(File file) {
        return file.isFile() && file.canExecute();
    }
}
