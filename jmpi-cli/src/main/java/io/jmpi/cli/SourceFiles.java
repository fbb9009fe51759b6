package io.jmpi.cli;

import io.jmpi.text.TextFiles;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.ForwardingJavaFileObject;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import org.jspecify.annotations.Nullable;

/**
 * Gives the compiler its source files, with or without a byte order mark, and remembers what it looked at. The
 * classes stay in memory, so that a full disk is never taken for an error in the program.
 */
final class SourceFiles extends ForwardingJavaFileManager<StandardJavaFileManager> {
    /** Takes the place of a stray byte. The compiler refuses it everywhere but in a comment. */
    private static final String BAD_ESCAPE = "?\\?";

    private final Set<Path> withStrays = new LinkedHashSet<>();
    private final Map<String, byte[]> read = new LinkedHashMap<>();
    private final Map<String, byte[]> classes = new LinkedHashMap<>();
    private final CompilerInputs inputs = new CompilerInputs();

    SourceFiles(StandardJavaFileManager standard) {
        super(standard);
    }

    /** The file that was named on the command line. Its public class may have any name. */
    JavaFileObject program(Path path) {
        return new Source(fileManager.getJavaFileObjects(path).iterator().next()) {
            @Override
            public boolean isNameCompatible(String simpleName, Kind kind) {
                return kind == Kind.SOURCE && !simpleName.endsWith("-info");
            }
        };
    }

    CompilerInputs inputs() {
        return inputs;
    }

    /** The source files that hold a byte that could not be decoded. */
    Set<Path> withStrays() {
        return withStrays;
    }

    /** The class files, by their paths below the folder of classes. */
    Map<String, byte[]> classes() {
        return classes;
    }

    @Override
    public JavaFileObject getJavaFileForOutput(
            Location location, String className, JavaFileObject.Kind kind, FileObject sibling) {
        return new SimpleJavaFileObject(URI.create("memory:///output"), kind) {
            @Override
            public OutputStream openOutputStream() {
                return new ByteArrayOutputStream() {
                    @Override
                    public void close() {
                        classes.put(className.replace('.', '/') + kind.extension, toByteArray());
                    }
                };
            }
        };
    }

    @Override
    public Iterable<JavaFileObject> list(
            Location location, String packageName, Set<JavaFileObject.Kind> kinds, boolean recurse) throws IOException {
        if (location == StandardLocation.SOURCE_PATH) {
            for (Path root : fileManager.getLocationAsPaths(location)) {
                inputs.add(new File(root.toFile(), packageName.replace('.', '/')));
            }
        }
        List<JavaFileObject> files = new ArrayList<>();
        for (JavaFileObject file : super.list(location, packageName, kinds, recurse)) {
            files.add(file.getKind() == JavaFileObject.Kind.SOURCE ? new Source(file) : file);
        }
        return files;
    }

    /** The program runs on the class path, so a module declaration in its tree is passed over. */
    @Override
    public @Nullable JavaFileObject getJavaFileForInput(Location location, String className, JavaFileObject.Kind kind)
            throws IOException {
        return location == StandardLocation.SOURCE_PATH && className.equals("module-info")
                ? null
                : super.getJavaFileForInput(location, className, kind);
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        return super.inferBinaryName(location, file instanceof Source source ? source.file() : file);
    }

    @Override
    public boolean isSameFile(FileObject a, FileObject b) {
        return a.toUri().equals(b.toUri());
    }

    private class Source extends ForwardingJavaFileObject<JavaFileObject> {
        Source(JavaFileObject file) {
            super(file);
        }

        JavaFileObject file() {
            return fileObject;
        }

        /** Reads the file once, so that the cache is keyed by the very text that was compiled. */
        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) throws IOException {
            Path path = fileManager.asPath(fileObject).toAbsolutePath();
            byte[] bytes = read.get(path.toString());
            if (bytes == null) {
                bytes = Files.readAllBytes(path);
                read.put(path.toString(), bytes);
                inputs.add(path.toFile(), bytes);
            }
            String text = TextFiles.decode(path, bytes);
            if (TextFiles.hasStray(text)) {
                withStrays.add(path);
            }
            return text.replace(String.valueOf(TextFiles.STRAY), BAD_ESCAPE);
        }
    }
}
