package io.jmpi.launch;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A job of this user whose launcher runs on this host, reached through the socket in its private folder.
 *
 * @param id the launcher's process id
 * @param summary its size and its program
 */
public record RunningJob(String id, String summary, Path socket) {
    private static final long LIST_MILLIS = 3000;
    private static final long REPORT_MILLIS = 15_000;
    private static final int LONGEST_REPLY = 4 << 20;

    /** The job with this id, or all. A launcher that does not answer, as when it is stopped, is named in a warning. */
    public static List<RunningJob> find(@Nullable String id, Consumer<String> warnings) throws IOException {
        List<RunningJob> jobs = new ArrayList<>();
        for (Path folder : ownFolders(id == null ? "jmpiexec-" : "jmpiexec-" + id.strip() + "-")) {
            Path socket = folder.resolve("pmi");
            try {
                // An agent says nothing: the job's launcher is elsewhere.
                String[] words = ask(socket, "jmpi_job", LIST_MILLIS).strip().split(" ", 2);
                // Each world of a job has a socket, and answers for all.
                if (words.length == 2 && jobs.stream().noneMatch(job -> job.id().equals(words[0]))) {
                    jobs.add(new RunningJob(words[0], words[1], socket));
                }
            } catch (SocketTimeoutException e) {
                warnings.accept("the launcher of " + folder + " does not answer");
            } catch (IOException e) {
                // The job has ended, or has not started yet.
            }
        }
        jobs.sort(Comparator.comparing(RunningJob::id));
        return jobs;
    }

    /** What each rank is doing. */
    public String report() throws IOException {
        String report = ask(socket, "jmpi_status", REPORT_MILLIS);
        if (report.isBlank()) {
            throw new IOException("it has ended");
        }
        return report;
    }

    private static Set<Path> ownFolders(String prefix) throws IOException {
        Set<Path> folders = new LinkedHashSet<>();
        Object user = ownUser();
        for (String parent :
                List.of(System.getenv().getOrDefault("TMPDIR", ""), System.getProperty("java.io.tmpdir"), "/tmp")) {
            if (parent.isBlank() || !Files.isDirectory(Path.of(parent))) {
                continue;
            }
            try (DirectoryStream<Path> entries =
                    Files.newDirectoryStream(Path.of(parent).toRealPath(), "jmpiexec-*")) {
                for (Path entry : entries) {
                    if (entry.getFileName().toString().startsWith(prefix) && isFolderOf(user, entry)) {
                        folders.add(entry);
                    }
                }
            }
        }
        return folders;
    }

    private static Object ownUser() throws IOException {
        Path process = Path.of("/proc/self");
        if (Files.exists(process)) {
            return Files.getAttribute(process, "unix:uid");
        }
        Path probe = Files.createTempFile("jmpi-", null);
        try {
            return Files.getAttribute(probe, "unix:uid");
        } finally {
            Files.delete(probe);
        }
    }

    private static boolean isFolderOf(Object user, Path entry) {
        try {
            return Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)
                    && user.equals(Files.getAttribute(entry, "unix:uid", LinkOption.NOFOLLOW_LINKS));
        } catch (IOException e) {
            return false;
        }
    }

    private static String ask(Path socket, String command, long millis) throws IOException {
        try (SocketChannel channel = SocketChannel.open(StandardProtocolFamily.UNIX);
                Selector selector = Selector.open()) {
            // Without blocking, since a stopped launcher's queue of connections may be full.
            channel.configureBlocking(false);
            if (!channel.connect(UnixDomainSocketAddress.of(socket))) {
                throw new SocketTimeoutException("its launcher does not answer");
            }
            channel.write(StandardCharsets.UTF_8.encode("cmd=" + command + "\n"));
            channel.register(selector, SelectionKey.OP_READ);
            ByteArrayOutputStream reply = new ByteArrayOutputStream();
            ByteBuffer buffer = ByteBuffer.allocate(1 << 16);
            for (int count; reply.size() < LONGEST_REPLY && (count = channel.read(buffer.clear())) >= 0; ) {
                reply.write(buffer.array(), 0, count);
                selector.selectedKeys().clear();
                if (count == 0 && selector.select(millis) == 0) {
                    throw new SocketTimeoutException("its launcher does not answer");
                }
            }
            return reply.toString(StandardCharsets.UTF_8);
        }
    }
}
