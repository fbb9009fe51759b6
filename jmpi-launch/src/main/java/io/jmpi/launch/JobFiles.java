package io.jmpi.launch;

import io.jmpi.core.settings.CoreSettings;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** A job's random name, and the files that must not outlive it. */
final class JobFiles implements AutoCloseable {
    /** A socket's address holds 108 bytes with its terminator, and the JDK keeps one more to spare. */
    private static final int MAX_SOCKET_PATH = 106;

    private static final int ID_BYTES = 8;
    private static final String SOCKET_NAME = "pmi";

    private final JobSpec spec;
    private final String jobId;
    private final Path folder;

    private JobFiles(JobSpec spec, String jobId, Path folder) {
        this.spec = spec;
        this.jobId = jobId;
        this.folder = folder;
    }

    static JobFiles create(JobSpec spec) throws IOException {
        byte[] random = new byte[2 * ID_BYTES];
        // SecureRandom reads the same device, after loading the security providers.
        try (InputStream in = new FileInputStream("/dev/urandom")) {
            in.readNBytes(random, 0, random.length);
        }
        // The folder's name is public, so it must not give away the names of shared files yet to be created.
        String name = "jmpiexec-" + HexFormat.of().formatHex(random, ID_BYTES, random.length);
        Path folder = Path.of(temporaryFolder(), name).toAbsolutePath();
        if (folder.resolve(SOCKET_NAME).toString().getBytes(StandardCharsets.UTF_8).length > MAX_SOCKET_PATH
                || !Files.isWritable(folder.resolveSibling("."))) {
            folder = Path.of("/tmp", name);
        }
        Files.createDirectory(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        return new JobFiles(spec, HexFormat.of().formatHex(random, 0, ID_BYTES), folder);
    }

    String jobId() {
        return jobId;
    }

    Path socket() {
        return folder.resolve(SOCKET_NAME);
    }

    /** Ranks unlink their shared files at the end of start-up, so only a failed job can leave any. */
    void removeSharedMemory() {
        for (String directory : sharedMemoryFolders()) {
            try {
                for (int rank = 0; rank < spec.size(); rank++) {
                    remove(Path.of(directory.strip(), "jmpi-" + jobId + "-" + rank));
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
        String variable = CoreSettings.SHM_DIRECTORY.variable();
        String inherited = System.getenv().getOrDefault(variable, "/dev/shm");
        folders.add(spec.ranks().getFirst().environment().getOrDefault(variable, inherited));
        for (String argument : RankJvm.command(spec.ranks().getFirst().program(), 1)) {
            if (argument.startsWith("-D" + CoreSettings.SHM_DIRECTORY.name() + "=")
                    || argument.startsWith("-Djava.io.tmpdir=")) {
                folders.add(argument.substring(argument.indexOf('=') + 1));
            }
        }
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
