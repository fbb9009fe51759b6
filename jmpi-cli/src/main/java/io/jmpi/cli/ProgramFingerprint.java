package io.jmpi.cli;

import io.jmpi.launch.Program;
import io.jmpi.launch.RankSpec;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** A name for the user's code that a job runs, which changes when that code does. */
public final class ProgramFingerprint {
    private ProgramFingerprint() {}

    public static String of(ExecArguments arguments) throws Refusal, IOException {
        Set<String> entries = new LinkedHashSet<>();
        for (RankSpec rank : JobPlan.of(arguments).ranks()) {
            switch (rank.program()) {
                case Program.Java java -> entries.addAll(ProgramCache.expandWildcards(java.classPath()));
                case Program.Executable executable ->
                    entries.add(executable.words().getFirst());
            }
        }
        Fingerprint code = new Fingerprint();
        for (String entry : entries) {
            Path path = Path.of(entry);
            if (!path.startsWith(Installation.libraries())) {
                for (Path file : codeAt(path)) {
                    code.add(file.toFile());
                }
            }
        }
        return code.hex();
    }

    /** A folder of classes may hold the program's output too. */
    private static List<Path> codeAt(Path path) throws IOException {
        if (!Files.isDirectory(path)) {
            return Files.isRegularFile(path) ? List.of(path) : List.of();
        }
        try (Stream<Path> files = Files.walk(path)) {
            return files.filter(file -> file.toString().endsWith(".class"))
                    .sorted()
                    .toList();
        }
    }
}
