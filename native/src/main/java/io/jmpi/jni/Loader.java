package io.jmpi.jni;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Loads the library out of the jar, through a file that is deleted at once. */
final class Loader {
    private Loader() {}

    /** Returns why it could not be loaded, or null. */
    static @Nullable String load() {
        String platform = System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-" + System.getProperty("os.arch");
        byte[] library;
        try (InputStream in = Loader.class.getResourceAsStream("libjmpi-" + platform + ".so")) {
            if (in == null) {
                return platform.startsWith("linux-")
                        ? "this build has no JNI library for " + platform + " (build jmpi where there is a C compiler)"
                        : "the JNI library is for Linux, and this is " + System.getProperty("os.name");
            }
            library = in.readAllBytes();
        } catch (IOException e) {
            return "the JNI library cannot be read: " + e;
        }
        String failure = null;
        // A temporary folder may be mounted noexec.
        for (String folder :
                List.of(System.getProperty("java.io.tmpdir"), "/dev/shm", System.getProperty("user.home"))) {
            try {
                loadThrough(Path.of(folder), library);
                return null;
            } catch (IOException | UnsatisfiedLinkError | IllegalCallerException e) {
                failure = failure == null ? "the JNI library cannot be loaded: " + e : failure;
            }
        }
        return failure;
    }

    @SuppressWarnings("restricted")
    private static void loadThrough(Path folder, byte[] library) throws IOException {
        // Not createTempFile, whose SecureRandom is slow to start. createFile refuses a file that somebody planted.
        // With the job in its name, jmpiexec sweeps it up after a rank that is killed just now.
        String job = System.getenv().getOrDefault("JMPIEXEC_JOB", "lib");
        Path file =
                folder.resolve("jmpi-" + job + "-" + System.nanoTime() + ".so").toAbsolutePath();
        Files.createFile(file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        try {
            Files.write(file, library);
            System.load(file.toString());
        } finally {
            Files.deleteIfExists(file);
        }
    }
}
