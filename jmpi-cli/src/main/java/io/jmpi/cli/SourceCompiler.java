package io.jmpi.cli;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.util.JavacTask;
import io.jmpi.text.TextFiles;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/** Compiles a source file as {@code java File.java} would, with the files of its source tree that it uses. */
final class SourceCompiler {
    record Result(String mainClass, Map<String, byte[]> classes, CompilerInputs inputs) {}

    private final List<String> options = new ArrayList<>(List.of("-g", "-proc:none", "-Xprefer:source"));

    /** The class path starts with the API, which is given as a module so that {@code import module} works. */
    SourceCompiler(List<String> classPath, List<String> shared) {
        options.addAll(List.of("--module-path", classPath.getFirst(), "--add-modules", "io.jmpi"));
        options.addAll(List.of("-cp", String.join(File.pathSeparator, classPath.subList(1, classPath.size()))));
        options.addAll(shared);
        if (shared.contains("--enable-preview")) {
            options.addAll(List.of("--source", String.valueOf(Runtime.version().feature())));
        }
    }

    /** The compiler's messages go to standard error. */
    Result compile(Path source) throws Refusal, IOException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        if (compiler == null) {
            throw new Refusal(1, "running " + source + " takes a JDK, but this Java has no compiler");
        }
        try (StandardJavaFileManager standard = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            SourceFiles files = new SourceFiles(standard);
            List<JavaFileObject> roots = List.of(files.program(source));
            // The package decides where the source tree begins. Errors are left to the compilation proper.
            JavacTask parser = (JavacTask) compiler.getTask(null, files, diagnostic -> {}, options, null, roots);
            // The compiler's own class path has the jars that manifests name, too.
            for (StandardLocation path : List.of(StandardLocation.MODULE_PATH, StandardLocation.CLASS_PATH)) {
                for (File entry : standard.getLocation(path)) {
                    files.inputs().addClassPathEntry(entry);
                }
            }
            CompilationUnitTree unit = parser.parse().iterator().next();
            String prefix = unit.getPackageName() == null ? "" : unit.getPackageName() + ".";
            standard.setLocationFromPaths(StandardLocation.SOURCE_PATH, sourceRoots(source, prefix));
            if (!compiler.getTask(null, files, null, options, null, roots).call()) {
                StringBuilder message = new StringBuilder(source + " does not compile");
                for (Path file : files.withStrays()) {
                    message.append("\nIn " + file + ", " + TextFiles.NOT_UTF_8);
                }
                throw new Refusal(1, message.toString());
            }
            return new Result(prefix + mainClass(unit, source), files.classes(), files.inputs());
        }
    }

    /** None for a file that does not lie in the folders of its package. */
    private static List<Path> sourceRoots(Path source, String packagePrefix) {
        Path folder = source.toAbsolutePath().resolveSibling(".").normalize();
        if (packagePrefix.isEmpty()) {
            return List.of(folder);
        }
        Path packageFolder = Path.of(packagePrefix.replace('.', '/'));
        return folder.endsWith(packageFolder)
                ? List.of(folder.resolve("../".repeat(packageFolder.getNameCount()))
                        .normalize())
                : List.of();
    }

    /** The first class that declares main, or else the first that may inherit it. */
    private static String mainClass(CompilationUnitTree unit, Path source) throws Refusal {
        List<ClassTree> types = unit.getTypeDecls().stream()
                .filter(ClassTree.class::isInstance)
                .map(ClassTree.class::cast)
                .toList();
        return Stream.concat(
                        types.stream().filter(SourceCompiler::declaresMain),
                        types.stream().filter(type -> type.getExtendsClause() != null))
                .findFirst()
                .orElseThrow(() -> new Refusal(1, source + " has no main method"))
                .getSimpleName()
                .toString();
    }

    private static boolean declaresMain(ClassTree type) {
        return type.getMembers().stream()
                .anyMatch(member ->
                        member instanceof MethodTree method && method.getName().contentEquals("main"));
    }
}
