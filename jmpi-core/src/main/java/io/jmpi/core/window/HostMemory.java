package io.jmpi.core.window;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.MailboxFiles;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * Maps one zeroed file into the ranks of each host. The file has a name only while it is empty, and then the name that
 * jmpiexec sweeps up after a failed job, if that is free.
 */
final class HostMemory {
    private static final long NO_FILE = 0;
    private static final long SWEPT_NAME = 1;
    private static final int ZEROS = 256 << 10;

    private final Comm comm;
    private final int[] neighbours;
    private final Path folder;
    private final @Nullable String sweptName;
    private String problem = "another rank could not get its share";

    /** {@code neighbours} are the ranks of this host, and {@code leader} is the first one's number in the world. */
    HostMemory(Comm comm, int[] neighbours, int leader, Settings settings) {
        this.comm = comm;
        this.neighbours = neighbours;
        folder = MailboxFiles.folder(settings);
        String job = System.getenv(Settings.LAUNCHER_PREFIX + "JOB");
        sweptName = job == null ? null : "jmpi-" + job + "-" + leader;
    }

    /** Why {@link #map} has returned null. */
    String problem() {
        return "no shared memory in " + folder + ": " + problem
                + ". Make room there (Docker: --shm-size), or set jmpi.shm.directory";
    }

    /**
     * Collective over all hosts. Each rank reserves one range, and the ranges of a host tile its file. A rank that is
     * alone on its host needs no file. Returns null on all ranks, or on none.
     */
    @Nullable
    MemorySegment map(long total, long from, long to, Arena arena) {
        boolean interrupted = Thread.interrupted(); // it would close the channel
        MemorySegment memory = null;
        try (FileChannel file = open()) {
            boolean reserved = file != null && reserve(file, total, from, to);
            if (comm.allreduce(reserved || neighbours.length == 1, Op.LAND)) {
                memory = obtain(file, total, arena);
            }
        } catch (IOException e) {
            problem = e.toString();
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return comm.allreduce(memory != null, Op.LAND) ? memory : null;
    }

    private @Nullable MemorySegment obtain(@Nullable FileChannel file, long total, Arena arena) throws IOException {
        try {
            return file == null
                    ? arena.allocate(total, Control.BYTES)
                    : file.map(FileChannel.MapMode.READ_WRITE, 0, total, arena);
        } catch (OutOfMemoryError e) {
            problem = e.toString();
            return null;
        }
    }

    private @Nullable FileChannel open() {
        boolean leads = neighbours.length > 1 && comm.rank() == neighbours[0];
        long[] names = new long[comm.size()];
        comm.allgather(Buf.of(new long[] {leads ? create() : NO_FILE}), Buf.of(names));
        long name = names[neighbours[0]];
        try {
            FileChannel file = null;
            try {
                file = name == NO_FILE ? null : FileChannel.open(path(name), READ, WRITE, LinkOption.NOFOLLOW_LINKS);
            } catch (IOException e) {
                problem = e.toString();
            }
            comm.barrier();
            return file;
        } finally {
            if (leads && name != NO_FILE) {
                path(name).toFile().delete();
            }
        }
    }

    private long create() {
        long name = sweptName == null ? randomName() : SWEPT_NAME;
        for (; ; name = randomName()) {
            try {
                FileChannel.open(path(name), Set.of(CREATE_NEW, WRITE), MailboxFiles.ownerOnly(folder))
                        .close();
                return name;
            } catch (FileAlreadyExistsException e) {
                // Another thread is making a window too, so try another name.
            } catch (IOException e) {
                problem = e.toString();
                return NO_FILE;
            }
        }
    }

    private static long randomName() {
        return ThreadLocalRandom.current().nextLong(SWEPT_NAME + 1, Long.MAX_VALUE);
    }

    private Path path(long name) {
        return folder.resolve(
                name == SWEPT_NAME && sweptName != null
                        ? sweptName
                        : (sweptName == null ? "jmpi-window" : sweptName) + "-"
                                + HexFormat.of().toHexDigits(name));
    }

    /** Writing reserves the pages. Touching a mapped page that a full file system cannot back is a SIGBUS. */
    private boolean reserve(FileChannel file, long total, long from, long to) {
        try {
            // Asking first spares others a full file system. Neighbours may have begun to write meanwhile.
            long free = folder.toFile().getUsableSpace();
            if (free > 0 && free + file.size() < total) {
                throw new IOException(total + " bytes are needed, and " + free + " are free");
            }
            ByteBuffer zeros = ByteBuffer.allocate((int) Math.min(ZEROS, to - from));
            for (long at = from; at < to; ) {
                at += file.write(zeros.clear().limit((int) Math.min(ZEROS, to - at)), at);
            }
            return true;
        } catch (IOException e) {
            problem = e.toString();
            return false;
        }
    }
}
