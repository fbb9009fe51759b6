package io.jmpi.core.runtime;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.memory.NativeSupport;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.Host;
import io.jmpi.core.shm.Mailbox;
import io.jmpi.core.shm.MailboxFiles;
import io.jmpi.core.shm.ShmTransport;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.core.transport.Transport;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.BitSet;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Connects a rank that is a process to its peers, in three fences. */
final class ProcessWiring {
    private ProcessWiring() {}

    static Wiring connect(Bootstrap bootstrap, Settings settings) {
        int rank = bootstrap.rank();
        int size = bootstrap.size();
        String wanted = settings.get(CoreSettings.TRANSPORT);
        boolean networkOnly = CoreSettings.isNetwork(wanted);
        if (size == 1 && !(networkOnly && bootstrap.launched())) {
            return ThreadJob.wiring(0, new Mailbox[] {Mailbox.inProcess(0)}, settings);
        }
        if (rank == 0) {
            bootstrap.put("job", randomBytes(2 * Long.BYTES));
        }
        bootstrap.fence();
        ByteBuffer job = ByteBuffer.wrap(bootstrap.get(0, "job"));
        long jobKey = job.getLong();
        // File names are public, so they do not reveal the key. jmpiexec names the job so that it can sweep them up.
        String name = System.getenv(Settings.LAUNCHER_PREFIX + "JOB");
        MailboxFiles files = new MailboxFiles(
                settings, name != null ? name : HexFormat.of().toHexDigits(job.getLong()), jobKey, rank, size);
        try {
            files.createOwn(networkOnly ? 0 : lanes(settings, size));
            bootstrap.fence();
            Host host = files.mapPeers();
            BitSet local = host.members();
            String singleCopy = settings.get(CoreSettings.SHM_SINGLE_COPY);
            boolean oneHost = local.cardinality() == size;
            if (wanted.equals("shm") && !oneHost) {
                throw new MpiException(
                        ErrorClass.ARG,
                        "jmpi.transport is shm, but rank " + rank + " shares no memory with rank "
                                + local.nextClearBit(0));
            }
            if (networkOnly) {
                local.clear();
                local.set(rank);
            } else if (!singleCopy.equals("off")) {
                host.admitPeers();
            }
            Transport remote = networkOnly || !oneHost ? fabric().open(settings, bootstrap, jobKey, oneHost) : null;
            HostMap.publish(bootstrap, host);
            bootstrap.fence();
            if (!networkOnly && singleCopy.equals("on")) {
                requireSingleCopy(host, remote); // only now have all ranks admitted their peers
            }
            Hosts hosts = HostMap.read(bootstrap, host, networkOnly);
            return new Wiring(rank, size, new ShmTransport(host, settings), local, remote, host, hosts);
        } catch (RuntimeException e) {
            files.closeOwn();
            throw e;
        } finally {
            files.deleteOwn();
        }
    }

    static int lanes(Settings settings, int size) {
        return (int) Math.min(size - 1, settings.get(CoreSettings.SHM_LANES));
    }

    private static void requireSingleCopy(Host host, @Nullable Transport remote) {
        String reason = NativeSupport.whyNoPinning();
        reason = reason != null ? reason : host.whyNoSingleCopy();
        if (reason != null) {
            if (remote != null) {
                remote.close();
            }
            throw new MpiException(ErrorClass.UNSUPPORTED_OPERATION, "jmpi.shm.single-copy is on, but " + reason);
        }
    }

    private static FabricProvider fabric() {
        FabricProvider provider = FabricProvider.installed();
        if (provider == null) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "the job needs jmpi-fabric, which is missing: depend on io.jmpi:jmpi");
        }
        return provider;
    }

    /** SecureRandom takes tens of milliseconds to start, so it is the second choice. */
    private static byte[] randomBytes(int count) {
        try (InputStream random = new FileInputStream("/dev/urandom")) {
            byte[] bytes = new byte[count];
            random.readNBytes(bytes, 0, count);
            return bytes;
        } catch (IOException e) {
            return SecureRandom.getSeed(count);
        }
    }
}
