package io.jmpi.cli;

import io.jmpi.launch.RankJvm;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;

/** Turns a program in any of jmpiexec's four forms into the command that each rank runs. */
final class RankCommand {
    private static final int NOT_EXECUTABLE = 126;
    private static final int NOT_FOUND = 127;

    private final int ranksOnHost;
    private final List<String> jvmOptions;
    private final List<String> classPath;

    RankCommand(int ranksOnHost, List<String> jvmOptions, @Nullable String classPath) {
        this.ranksOnHost = ranksOnHost;
        this.jvmOptions = jvmOptions;
        this.classPath = classPath == null ? List.of() : List.of(classPath.split(File.pathSeparator, -1));
    }

    List<String> of(List<String> words) throws Refusal, IOException {
        String program = words.getFirst();
        List<String> arguments = words.subList(1, words.size());
        List<String> command;
        if (program.endsWith(".java")) {
            ProgramCache.Compiled compiled =
                    ProgramCache.compile(existing(program), classPath, jvmOptions.contains("--enable-preview"));
            command = mainClass(List.of(compiled.classes().toString()), compiled.mainClass());
        } else if (program.endsWith(".jar")) {
            command = mainClass(List.of(program), mainClassOf(existing(program)));
        } else if (!classPath.isEmpty()) {
            command = mainClass(List.of(), program);
        } else if (program.equals("java")) {
            // The java on the PATH may be too old for jmpi. A path to one is taken as it is.
            command = java(arguments);
        } else {
            checkExecutable(program);
            command = new ArrayList<>(List.of(program));
        }
        command.addAll(arguments);
        return command;
    }

    private List<String> mainClass(List<String> programPath, String name) {
        List<String> path = Installation.rankClassPath();
        path.addAll(programPath);
        path.addAll(classPath);
        List<String> command = java(List.of());
        command.addAll(List.of("-cp", String.join(File.pathSeparator, path), name));
        return command;
    }

    /** A JVM and its options, which give way to a collector that is named in the words to follow. */
    private List<String> java(List<String> following) {
        List<String> given = new ArrayList<>(jvmOptions);
        given.addAll(following);
        List<String> options = RankJvm.options(ranksOnHost, given);
        List<String> command = new ArrayList<>(List.of(RankJvm.java()));
        command.addAll(options.subList(0, options.size() - following.size()));
        return command;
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

    private void checkExecutable(String program) throws Refusal {
        if (program.contains("/")) {
            File file = new File(program);
            if (!isExecutable(file)) {
                throw file.exists()
                        ? new Refusal(NOT_EXECUTABLE, program + " is not executable")
                        : new Refusal(NOT_FOUND, program + ": no such file");
            }
        } else if (!isOnPath(program)) {
            String hint = isExecutable(new File(program))
                    ? "For the one in this folder, write ./" + program
                    : "For a main class, give its class path: jmpiexec -cp FOLDER " + program;
            throw new Refusal(NOT_FOUND, program + " is not on the PATH. " + hint);
        }
        if (!jvmOptions.isEmpty()) {
            throw Refusal.usage(jvmOptions.getFirst() + " is for a JVM, but " + program + " is started as it is."
                    + " Settings can be given as environment variables; see jmpi settings.");
        }
    }

    private static boolean isOnPath(String program) {
        for (String folder :
                System.getenv().getOrDefault("PATH", "/bin:/usr/bin").split(File.pathSeparator, -1)) {
            if (isExecutable(new File(folder.isEmpty() ? "." : folder, program))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isExecutable(File file) {
        return file.isFile() && file.canExecute();
    }
}
