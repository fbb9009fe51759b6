package io.jmpi.launch.host;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** The files of a job on this host, which must not outlive it. */
final class JobFiles implements AutoCloseable {
    /** A socket's address holds 108 bytes with its terminator, and the JDK keeps one more to spare. */
    private static final int MAX_SOCKET_PATH = 106;

    private static final String SOCKET_NAME = "pmi";

    private final HostPlan plan;
    private final Path folder;

    private JobFiles(HostPlan plan, Path folder) {
        this.plan = plan;
        this.folder = folder;
    }

    static JobFiles create(HostPlan plan) throws IOException {
        // The folder's name is public, so it must not give away the names of shared files yet to be created.
        String name = "jmpiexec-" + Entropy.name();
        Path folder = Path.of(temporaryFolder(), name).toAbsolutePath();
        if (folder.resolve(SOCKET_NAME).toString().getBytes(StandardCharsets.UTF_8).length > MAX_SOCKET_PATH
                || !Files.isWritable(folder.resolveSibling("."))) {
            folder = Path.of("/tmp", name);
        }
        Files.createDirectory(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return new JobFiles(plan, folder);
    }

    Path socket() {
        return folder.resolve(SOCKET_NAME);
    }

    /** Ranks unlink their shared files at the end of start-up, so only a failed job can leave any. */
    void removeSharedMemory() {
        for (String directory : sharedMemoryFolders()) {
            try {
                for (int rank : plan.ranks().keySet()) {
                    remove(Path.of(directory.strip(), "jmpi-" + plan.jobId() + "-" + rank));
                }
            } catch (InvalidPathException e) {
                // No rank can have created a file there either.
            }
        }
    }

    @Override
    public void close() {
        remove(socket());
        remove(folder);
    }

    private List<String> sharedMemoryFolders() {
        List<String> folders = new ArrayList<>(List.of("/dev/shm", "/tmp", temporaryFolder()));
        folders.addAll(plan.sharedMemoryFolders());
        return folders;
    }

    private static String temporaryFolder() {
        String folder = System.getenv("TMPDIR");
        return folder == null || folder.isBlank() ? System.getProperty("java.io.tmpdir") : folder;
    }

    private static void remove(Path path) {
        try {
            Files.deleteIfExists(path);
        } catch (IOException e) {
            // The job's own outcome matters more than a file that could not be removed.
        }
    }
}
