package io.jmpi.core.runtime;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.GuestBootstrap;
import io.jmpi.core.bootstrap.JobControl;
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

/** Connects a rank that is a process to its peers, in a few fences. */
final class ProcessWiring {
    private ProcessWiring() {}

    /** Stands in for {@link FabricProvider#open}, in a simulation. */
    interface Network {
        Transport open(Settings settings, Bootstrap bootstrap, long jobKey);
    }

    static Wiring connect(Bootstrap bootstrap, Settings settings, @Nullable Network network) {
        JobControl launcher = CoreSettings.survives(settings) ? bootstrap.control() : null;
        if (launcher == null) {
            return connectOnce(bootstrap, settings, network);
        }
        launcher.survive();
        while (true) {
            try {
                return connectOnce(new StartAttempt(bootstrap), settings, network);
            } catch (StartAttempt.Death _) {
                // Again, without it.
            }
        }
    }

    private static Wiring connectOnce(Bootstrap bootstrap, Settings settings, @Nullable Network network) {
        int rank = bootstrap.rank();
        int size = bootstrap.size();
        String wanted = settings.get(CoreSettings.TRANSPORT);
        boolean networkOnly = CoreSettings.isNetwork(wanted);
        if (size == 1 && !(networkOnly && bootstrap.launched())) {
            return ThreadJob.wiring(0, new Mailbox[] {Mailbox.inProcess(0)}, settings, ThreadJob.newSession());
        }
        boolean guest = bootstrap instanceof GuestBootstrap;
        ByteBuffer job = ByteBuffer.wrap(secretOf(bootstrap));
        long jobKey = job.getLong();
        long session = job.getLong();
        // File names are public, so they do not reveal the key. jmpiexec names the job so that it can sweep them up.
        String name = HexFormat.of().toHexDigits(session);
        name = guest
                ? name + "-" + MailboxFiles.watchersOfThisProcess()
                : System.getenv().getOrDefault(Settings.LAUNCHER_PREFIX + "JOB", name);
        MailboxFiles files = new MailboxFiles(settings, name, jobKey, rank, size);
        Transport remote = null;
        try {
            files.createOwn(networkOnly ? 0 : lanes(settings, size));
            bootstrap.fence();
            Host host = files.mapPeers(bootstrap.dead());
            // The dead need no network.
            BitSet neighbours = host.members();
            neighbours.or(bootstrap.dead());
            BitSet local = (BitSet) neighbours.clone();
            String singleCopy = settings.get(CoreSettings.SHM_SINGLE_COPY);
            boolean oneHost = local.cardinality() == size;
            if (wanted.equals("shm") && !oneHost) {
                throw new MpiException(
                        ErrorClass.ARG,
                        "jmpi.transport is shm, but rank " + rank + " shares no memory with rank "
                                + local.nextClearBit(0));
            }
            if (networkOnly) {
                local = bootstrap.dead();
                local.set(rank);
            } else if (guest ? singleCopy.equals("on") : !singleCopy.equals("off")) {
                host.admitPeers(); // for the whole process, and for good, so a guest does it only if asked
            }
            if (networkOnly || !oneHost) {
                remote = network != null
                        ? network.open(settings, bootstrap, jobKey)
                        : FabricProvider.required().open(settings, bootstrap, jobKey, neighbours);
            }
            HostMap.publish(bootstrap, host);
            bootstrap.fence();
            if (!networkOnly && singleCopy.equals("on")) {
                requireSingleCopy(host); // only now have all ranks admitted their peers
            }
            Hosts hosts = HostMap.read(bootstrap, host, networkOnly, remote != null && remote.usesRdma());
            return new Wiring(rank, size, new ShmTransport(host, settings), local, remote, host, hosts, session);
        } catch (RuntimeException | Error e) {
            if (remote != null) {
                remote.close();
            }
            files.abandon(guest);
            throw e;
        } finally {
            files.deleteOwn();
        }
    }

    private static byte[] secretOf(Bootstrap bootstrap) {
        if (bootstrap instanceof GuestBootstrap guest) {
            return guest.secret();
        }
        int first = bootstrap.dead().nextClearBit(0);
        if (bootstrap.rank() == first) {
            bootstrap.put("job", randomBytes(2 * Long.BYTES));
        }
        bootstrap.fence();
        return bootstrap.get(first, "job");
    }

    static int lanes(Settings settings, int size) {
        return (int) Math.min(size - 1, settings.get(CoreSettings.SHM_LANES));
    }

    private static void requireSingleCopy(Host host) {
        String reason = NativeSupport.whyNoPinning();
        reason = reason != null ? reason : host.whyNoSingleCopy();
        if (reason != null) {
            throw new MpiException(ErrorClass.UNSUPPORTED_OPERATION, "jmpi.shm.single-copy is on, but " + reason);
        }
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
