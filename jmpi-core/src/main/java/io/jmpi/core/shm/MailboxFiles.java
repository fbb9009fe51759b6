package io.jmpi.core.shm;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.memory.NativeSupport;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.BitSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The files through which the ranks of a host map each other's mailboxes. They exist only during start-up. Two ranks
 * share a host if they see each other's file: host names and boot ids mislead in containers.
 */
public final class MailboxFiles {
    /** So few ranks are never grouped by where they run, and need not find that out. */
    private static final int RANKS_IN_ONE_TIER = 4;

    private static final int MOST_RANKS_ASKED_FOR = 128;

    private final Path folder;
    private final String prefix;
    private final long jobKey;
    private final int rank;
    private final @Nullable Mailbox[] mailboxes;

    public MailboxFiles(Settings settings, String jobName, long jobKey, int rank, int size) {
        folder = folder(settings);
        prefix = "jmpi-" + jobName + "-";
        this.jobKey = jobKey;
        this.rank = rank;
        mailboxes = new Mailbox[size];
    }

    public static Path folder(Settings settings) {
        String chosen = settings.get(CoreSettings.SHM_DIRECTORY);
        if (!chosen.equals("auto")) {
            return Path.of(chosen);
        }
        Path standard = Path.of("/dev/shm");
        return Files.isDirectory(standard) ? standard : Path.of(System.getProperty("java.io.tmpdir"));
    }

    public static long mostBytesPerRank(Settings settings) {
        return Mailbox.bytes(settings.get(CoreSettings.SHM_LANES).intValue());
    }

    public void createOwn(int lanes) {
        long bytes = Mailbox.bytes(lanes);
        try (FileChannel file = FileChannel.open(fileOf(rank), Set.of(CREATE_NEW, READ, WRITE), ownerOnly(folder))) {
            // Writing reserves the pages. Touching a mapped page that a full file system cannot back is a SIGBUS.
            ByteBuffer zeros = ByteBuffer.allocateDirect(64 << 10);
            for (long written = 0; written < bytes; ) {
                written += file.write(zeros.clear().limit((int) Math.min(zeros.capacity(), bytes - written)));
            }
            boolean jni = NativeSupport.whyNoLibrary() == null;
            Mailbox own = new Mailbox(map(file, bytes + Mailbox.SHEET_ROOM), lanes, jni);
            BitSet processors = Affinity.allowedProcessors();
            own.describeOwner(jobKey, jni ? (int) ProcessHandle.current().pid() : 0, processors);
            describeProcess(own);
            own.describeQuotas(CpuQuota.of(new File("/proc/self/cgroup"), new File("/sys/fs/cgroup")));
            if (mailboxes.length > RANKS_IN_ONE_TIER) {
                own.describeLocality(Locality.ofThisProcess(processors));
            }
            own.growThrough(new SheetFile(new RandomAccessFile(fileOf(rank).toFile(), "rw"), folder.toFile()));
            mailboxes[rank] = own;
        } catch (IOException e) {
            throw new MpiException(
                    ErrorClass.NO_MEM,
                    "rank " + rank + " cannot create " + (bytes >> 10) + " KiB of shared memory in " + folder + " (" + e
                            + "). Make room there (Docker: --shm-size), lower jmpi.shm.lanes, or set"
                            + " jmpi.shm.directory",
                    e);
        }
    }

    /** Call once all ranks but the dead have created theirs. */
    public Host mapPeers(BitSet dead) {
        BitSet candidates = candidates();
        for (int peer = candidates.nextSetBit(0); peer >= 0; peer = candidates.nextSetBit(peer + 1)) {
            if (peer != rank && !dead.get(peer) && Files.exists(fileOf(peer))) {
                try (FileChannel file = FileChannel.open(fileOf(peer), READ, WRITE, LinkOption.NOFOLLOW_LINKS)) {
                    Mailbox mailbox = Mailbox.ofPeer(map(file, file.size()), NativeSupport.whyNoLibrary() == null);
                    if (mailbox.jobKey() != jobKey) {
                        throw new IOException("it belongs to another job");
                    }
                    mailboxes[peer] = mailbox;
                } catch (IOException e) {
                    throw new MpiException(
                            ErrorClass.OTHER, "rank " + rank + " cannot map " + fileOf(peer) + ": " + e, e);
                }
            }
        }
        return new Host(rank, mailboxes, true);
    }

    /** The ranks whose files may be here. In a large job, listing the folder is quicker than asking for each. */
    private BitSet candidates() {
        BitSet candidates = new BitSet();
        String[] names =
                mailboxes.length > MOST_RANKS_ASKED_FOR ? folder.toFile().list() : null;
        if (names == null) {
            candidates.set(0, mailboxes.length);
            return candidates;
        }
        for (String name : names) {
            try {
                int owner = name.startsWith(prefix) ? Integer.parseInt(name.substring(prefix.length())) : -1;
                if (owner >= 0 && owner < mailboxes.length) {
                    candidates.set(owner);
                }
            } catch (NumberFormatException _) {
                // A file of the job that is no mailbox.
            }
        }
        return candidates;
    }

    /** Call once all ranks have mapped their peers, or when start-up fails. */
    public void deleteOwn() {
        fileOf(rank).toFile().delete();
    }

    /** For a start-up that has failed. If {@code unattended}, no launcher tells the peers, or deletes a dead one's file. */
    public void abandon(boolean unattended) {
        Mailbox own = mailboxes[rank];
        if (unattended && own != null) {
            own.markDead();
        }
        for (int peer = 0; peer < mailboxes.length; peer++) {
            Mailbox mailbox = mailboxes[peer];
            if (mailbox != null) {
                mailbox.close();
                mailbox.unmap();
            }
            if (unattended) {
                fileOf(peer).toFile().delete();
            }
        }
    }

    /**
     * A name for the processes that can watch this one and open its files. With no launcher to notice a death, only those
     * may share memory with it.
     */
    public static String watchersOfThisProcess() {
        long namespace = processNamespace();
        long processes = namespace != 0 ? namespace : ProcessHandle.current().pid();
        return processes + "-"
                + Integer.toHexString(System.getProperty("user.name", "").hashCode());
    }

    private Path fileOf(int owner) {
        return folder.resolve(prefix + owner);
    }

    /** The mapping lasts while anything refers to it, so no access can outlive it. A shorter file grows by a hole. */
    private static MemorySegment map(FileChannel file, long bytes) throws IOException {
        return file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, Arena.ofAuto());
    }

    public static FileAttribute<?>[] ownerOnly(Path folder) {
        return folder.getFileSystem().supportedFileAttributeViews().contains("posix")
                ? new FileAttribute<?>[] {
                    PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))
                }
                : new FileAttribute<?>[0];
    }

    /** Zero without Linux's /proc. */
    private static long processNamespace() {
        try {
            String link = Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString();
            return Long.parseLong(link.substring(link.indexOf('[') + 1, link.length() - 1));
        } catch (IOException | NumberFormatException e) {
            return 0;
        }
    }

    private static void describeProcess(Mailbox own) {
        try {
            own.describeProcess(
                    processNamespace(),
                    Integer.parseInt(
                            Files.readSymbolicLink(Path.of("/proc/self")).toString()));
        } catch (IOException | NumberFormatException e) {
            // Without Linux's /proc, only the launcher can notice this rank's death.
        }
    }
}
