package mpi;

import io.jmpi.Spawn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a command and its hints, as Open MPI takes them, into a {@link Spawn}. */
final class SpawnCommand {
    /** The options of {@code java} whose value is the next word. */
    private static final Set<String> TAKE_A_VALUE = Set.of(
            "-cp",
            "-classpath",
            "--class-path",
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--limit-modules",
            "--add-exports",
            "--add-opens",
            "--add-reads",
            "--patch-module",
            "--enable-native-access");

    private static final String CLASS_PATH_PREFIX = "--class-path=";
    private static final Pattern HOST_WITH_SLOTS = Pattern.compile("([^:]+):([1-9]\\d{0,3})");

    private SpawnCommand() {}

    static Spawn read(@Nullable String command, String @Nullable [] argv, int ranks, @Nullable Info info) {
        if (command == null || command.isEmpty()) {
            throw Errors.of(MPI.ERR_ARG, "the command to spawn is null or empty");
        } else if (ranks < 1) {
            throw Errors.of(MPI.ERR_ARG, "maxprocs must be at least 1, not " + ranks);
        }
        Deque<String> words = new ArrayDeque<>(argv == null ? List.of() : List.of(argv));
        Spawn program;
        if (command.equals("java") || command.endsWith("/java")) {
            program = ofJava(ranks, words);
        } else {
            words.addFirst(command);
            program = Spawn.ofCommand(ranks, words.toArray(String[]::new));
        }
        Map<String, String> hints = info == null ? Map.of() : info.hints();
        String folder = hints.get("wdir");
        return (folder == null ? program : program.inFolder(Path.of(folder)))
                .onHosts(hosts(hints.getOrDefault("host", "")))
                .withEnvironment(variables(hints.getOrDefault("env", "")));
    }

    private static Spawn ofJava(int ranks, Deque<String> words) {
        List<String> options = new ArrayList<>();
        String mainClass = null;
        while (mainClass == null) {
            String word = next(words, "a main class");
            if (word.equals("-jar")) {
                String jar = next(words, "a file after -jar");
                Collections.addAll(options, "-cp", jar);
                mainClass = mainClassOf(jar);
            } else if (word.equals("-m") || word.equals("--module") || word.startsWith("--module=")) {
                throw Errors.of(MPI.ERR_ARG, "a spawned java takes a main class or -jar, not " + word);
            } else if (TAKE_A_VALUE.contains(word)) {
                Collections.addAll(options, word, next(words, "a value after " + word));
            } else if (word.startsWith(CLASS_PATH_PREFIX)) {
                Collections.addAll(options, "-cp", word.substring(CLASS_PATH_PREFIX.length()));
            } else if (word.startsWith("-") || word.startsWith("@")) {
                options.add(word);
            } else {
                mainClass = word;
            }
        }
        return new Spawn(ranks, mainClass, List.copyOf(words), List.of(), options, Map.of(), null);
    }

    private static String next(Deque<String> words, String wanted) {
        if (words.isEmpty()) {
            throw Errors.of(MPI.ERR_ARG, "the arguments of the spawned java lack " + wanted);
        }
        return words.removeFirst();
    }

    private static String mainClassOf(String jar) {
        try (JarFile file = new JarFile(jar)) {
            Manifest manifest = file.getManifest();
            String name = manifest == null ? null : manifest.getMainAttributes().getValue("Main-Class");
            if (name == null) {
                throw Errors.of(MPI.ERR_ARG, jar + " names no Main-Class");
            }
            return name.strip();
        } catch (IOException e) {
            throw Errors.of(MPI.ERR_ARG, "cannot read " + jar + ": " + e);
        }
    }

    /** Ranks go to the entries in turn, so a host with slots is repeated. */
    private static String[] hosts(String list) {
        List<String> hosts = new ArrayList<>();
        for (String entry : list.split(",", -1)) {
            Matcher slots = HOST_WITH_SLOTS.matcher(entry.strip());
            if (slots.matches()) {
                hosts.addAll(Collections.nCopies(Integer.parseInt(slots.group(2)), slots.group(1)));
            } else if (!entry.isBlank()) {
                hosts.add(entry.strip());
            }
        }
        return hosts.toArray(String[]::new);
    }

    private static Map<String, String> variables(String lines) {
        Map<String, String> variables = new HashMap<>();
        for (String line : lines.lines().filter(each -> !each.isBlank()).toList()) {
            int equals = line.indexOf('=');
            if (equals < 1) {
                throw Errors.of(MPI.ERR_ARG, "each line of the hint env is NAME=value, unlike " + line);
            }
            variables.put(line.substring(0, equals), line.substring(equals + 1));
        }
        return variables;
    }
}
