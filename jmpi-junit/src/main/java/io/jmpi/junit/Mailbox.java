package io.jmpi.junit;

import java.io.IOException;
import java.io.InputStream;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionConfigurationException;

/**
 * A folder, private to the user, through which JUnit's JVM and its forked ranks pass objects. A file appears whole or
 * not at all, since its writer can be killed at any time.
 *
 * @param loader finds the classes of the objects that are read
 */
record Mailbox(Path folder, ClassLoader loader) implements AutoCloseable {
    /** Stands for a {@link Path}, which is not serializable. */
    private record PathName(String name) implements Serializable {}

    static Mailbox create(ClassLoader loader) throws IOException {
        return new Mailbox(Files.createTempDirectory("jmpi-junit"), loader);
    }

    /** Returns an argument file for {@code java}, since a class path can be longer than a command line. */
    Path putClassPath(String classPath) throws IOException {
        String quoted = classPath.replace("\\", "\\\\").replace("\"", "\\\"");
        return Files.writeString(
                folder.resolve("class-path"),
                "-cp \"" + quoted + "\"\n",
                Charset.forName(System.getProperty("native.encoding")));
    }

    void putArguments(List<@Nullable Object> arguments) throws IOException {
        List<@Nullable Object> copies = new ArrayList<>();
        for (Object argument : arguments) {
            copies.add(argument instanceof Path path ? new PathName(path.toString()) : argument);
        }
        try {
            offer("arguments", copies);
        } catch (NotSerializableException e) {
            throw new ExtensionConfigurationException(
                    "@MpiTest(fork = true) cannot copy an argument to the ranks: " + e.getMessage()
                            + " is not serializable",
                    e);
        }
    }

    List<@Nullable Object> arguments() throws IOException {
        List<@Nullable Object> arguments = new ArrayList<>();
        if (read("arguments") instanceof List<?> copies) {
            for (Object copy : copies) {
                arguments.add(copy instanceof PathName path ? Path.of(path.name()) : copy);
            }
        }
        return arguments;
    }

    /** Keeps the failure unless another rank's came first. */
    void offerFailure(int rank, Throwable failure) throws IOException {
        try {
            offer("failure", failure);
        } catch (NotSerializableException e) {
            offer("failure", Failures.onRank(rank, Failures.plainCopy(failure)));
        }
    }

    @Nullable
    Throwable failure() throws IOException {
        return (Throwable) read("failure");
    }

    void putStack(int rank, StackTraceElement[] stack) throws IOException {
        offer("stack." + rank, stack);
    }

    SortedMap<Integer, StackTraceElement[]> stacks(int ranks) throws IOException {
        SortedMap<Integer, StackTraceElement[]> stacks = new TreeMap<>();
        for (int rank = 0; rank < ranks; rank++) {
            if (read("stack." + rank) instanceof StackTraceElement[] stack) {
                stacks.put(rank, stack);
            }
        }
        return stacks;
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
        }
        Files.delete(folder);
    }

    /** A link, unlike a move, atomically refuses to replace a file. */
    private void offer(String name, Object value) throws IOException {
        Path draft = Files.createTempFile(folder, name, ".draft");
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(draft))) {
            out.writeObject(value);
        }
        try {
            Files.createLink(folder.resolve(name), draft);
        } catch (FileAlreadyExistsException e) {
            Files.delete(draft);
        }
    }

    private @Nullable Object read(String name) throws IOException {
        Path file = folder.resolve(name);
        if (!Files.exists(file)) {
            return null;
        }
        try (InputStream bytes = Files.newInputStream(file);
                ObjectInputStream in = new ObjectInputStream(bytes) {
                    @Override
                    protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
                        return Class.forName(type.getName(), false, loader);
                    }
                }) {
            return in.readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException("cannot read the " + name + " of a forked test", e);
        }
    }
}
