package io.jmpi.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The words after {@code java}, taken apart. Old scripts say {@code mpirun java Main}, and count on the launcher to add
 * the {@code mpi} package to the class path.
 *
 * @param program a main class, a jar or a source file, and its arguments
 */
record JavaCommand(List<String> options, String classPath, List<String> program) {
    private static final Set<String> CLASS_PATH = Set.of("-cp", "-classpath", "--class-path");
    private static final Set<String> WITH_VALUE = Set.of(
            "--add-exports",
            "--add-modules",
            "--add-opens",
            "--add-reads",
            "--enable-native-access",
            "--module-path",
            "--patch-module");

    /** Null if the words name no such program, as when they name a module or an argument file. */
    static @Nullable JavaCommand of(List<String> words) {
        List<String> options = new ArrayList<>();
        String classPath = System.getenv().getOrDefault("CLASSPATH", ".");
        for (int i = 0; i < words.size(); i++) {
            String word = words.get(i);
            boolean hasNext = i + 1 < words.size();
            if (word.startsWith("@") || word.equals("-m") || word.equals("--module") || word.startsWith("--module=")) {
                return null;
            } else if (!word.startsWith("-")) {
                return new JavaCommand(options, classPath, words.subList(i, words.size()));
            } else if (CLASS_PATH.contains(word) && hasNext) {
                classPath = words.get(++i);
            } else if (word.startsWith("--class-path=")) {
                classPath = word.substring(word.indexOf('=') + 1);
            } else if ((WITH_VALUE.contains(word) || word.equals("-p")) && hasNext) {
                options.add((word.equals("-p") ? "--module-path" : word) + "=" + words.get(++i));
            } else if (!word.equals("-jar")) {
                options.add(word);
            }
        }
        return null;
    }
}
