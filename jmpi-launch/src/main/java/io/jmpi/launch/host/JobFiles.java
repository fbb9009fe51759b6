package io.jmpi.launch.host;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;

/** The files of a job on this host, which must not outlive it. */
final class JobFiles implements AutoCloseable {
    /** A socket's address holds 108 bytes with its terminator, and the JDK keeps one more to spare. */
    private static final int MAX_SOCKET_PATH = 106;

    static final String SOCKET_VARIABLE = "JMPIEXEC_PMI_SOCKET";

    private static final String SOCKET_NAME = "pmi";

    private final HostPlan plan;
    private final Path folder;
    private final Reaper reaper;

    private JobFiles(HostPlan plan, Path folder, Reaper reaper) {
        this.plan = plan;
        this.folder = folder;
        this.reaper = reaper;
    }

    static JobFiles create(HostPlan plan, boolean inLauncher) throws IOException {
        // The folder's name is public, so it must not give away the names of shared files yet to be created.
        // With the process id, jmpi status finds one job without disturbing others.
        String name = "jmpiexec-" + ProcessHandle.current().pid() + "-" + Entropy.name();
        Path folder = Path.of(temporaryFolder(), name).toAbsolutePath();
        if (folder.resolve(SOCKET_NAME).toString().getBytes(StandardCharsets.UTF_8).length > MAX_SOCKET_PATH
                || !Files.isWritable(folder.resolveSibling("."))) {
            folder = Path.of("/tmp", name);
        }
        Reaper reaper = new Reaper(plan.jobId(), folder, marker(folder), sharedMemoryFolders(plan), inLauncher);
        try {
            Files.createDirectory(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
        } catch (IOException e) {
            reaper.dismiss();
            throw e;
        }
        return new JobFiles(plan, folder, reaper);
    }

    Path socket() {
        return folder.resolve(SOCKET_NAME);
    }

    /** The variable that only this host's share of the job has, even where hosts see each other's processes. */
    String marker() {
        return marker(folder);
    }

    private static String marker(Path folder) {
        return SOCKET_VARIABLE + "=" + folder.resolve(SOCKET_NAME);
    }

    Reaper reaper() {
        return reaper;
    }

    /** Ranks unlink their shared files as soon as all have opened them, so only a failure or a death leaves any. */
    void removeSharedMemory() {
        String prefix = "jmpi-" + plan.jobId() + "-";
        for (String directory : sharedMemoryFolders(plan)) {
            String[] names = new File(directory).list();
            for (String name : names == null ? new String[0] : names) {
                // Published names belong to all worlds of the job.
                if (name.startsWith(prefix) && !name.startsWith("name-", prefix.length())) {
                    remove(Path.of(directory, name));
                }
            }
        }
    }

    @Override
    public void close() {
        remove(socket());
        remove(folder);
        reaper.dismiss();
    }

    private static List<String> sharedMemoryFolders(HostPlan plan) {
        List<String> folders = new ArrayList<>(List.of("/dev/shm", "/tmp", temporaryFolder()));
        for (String folder : plan.sharedMemoryFolders()) {
            if (folder.indexOf('\0') < 0) {
                folders.add(folder.strip());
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
