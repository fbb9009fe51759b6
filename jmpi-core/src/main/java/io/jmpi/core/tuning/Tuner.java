package io.jmpi.core.tuning;

import io.jmpi.Codec;
import io.jmpi.Comm;
import io.jmpi.MpiException;
import io.jmpi.core.profile.Finding;
import io.jmpi.core.profile.ProfileProvider;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.settings.Warnings;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A tuned rank's findings, from all its communicators. In the end they pass up a tree to rank 0, which writes the profile. */
public final class Tuner {
    /** A rank that ends early must not wait for ever: the others may be waiting for it, and hear nothing until it has left. */
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private static final Codec<Finding[]> CODEC = Codec.standard(Finding[].class);

    private final String file;
    private final long startNanos = System.nanoTime();

    /** By key. Under this object's monitor. */
    private final Map<String, Finding> findings = new LinkedHashMap<>();

    private volatile @Nullable Comm channel;

    public Tuner(Settings settings) {
        file = settings.get(CoreSettings.TUNE);
    }

    /** {@code channel} is a copy of the world that nobody else uses. */
    public void open(Comm channel) {
        if (channel.rank() == 0) {
            ProfileProvider.required(CoreSettings.TUNE).checkWritable(file);
        }
        this.channel = channel;
    }

    long elapsedNanos() {
        return System.nanoTime() - startNanos;
    }

    /** Of two communicators of one shape, that with more calls decides. */
    synchronized void note(Finding finding) {
        findings.merge(finding.key(), finding, (known, later) -> later.calls() >= known.calls() ? later : known);
    }

    synchronized List<Finding> findings() {
        return List.copyOf(findings.values());
    }

    /** At the orderly end of the session. */
    public void close() {
        try (Comm comm = channel) {
            if (comm == null) {
                return;
            }
            int rank = comm.rank();
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            for (int step = 1; (rank & step) == 0 && step < comm.size() - rank; step *= 2) {
                collect(comm, rank + step, deadline);
            }
            if (rank == 0) {
                ProfileProvider.required(CoreSettings.TUNE).write(file, findings());
            } else {
                passOn(comm, rank - Integer.lowestOneBit(rank));
            }
        }
    }

    private void collect(Comm comm, int child, long deadline) {
        String obstacle = "it still runs " + PATIENCE.toSeconds() + " s after rank " + comm.rank() + " has ended";
        try {
            do {
                if (comm.tryProbe(child, 0).isPresent()) {
                    List.of(comm.recvObject(child, 0, CODEC)).forEach(this::note);
                    return;
                }
                LockSupport.parkNanos(1_000_000);
            } while (System.nanoTime() - deadline < 0);
        } catch (MpiException e) {
            obstacle = String.valueOf(e.getMessage());
        }
        Warnings.give(file + " may lack the rules of communicators of rank " + child + ": " + obstacle);
    }

    private void passOn(Comm comm, int parent) {
        try {
            comm.sendObject(findings().toArray(Finding[]::new), parent, 0, CODEC);
        } catch (MpiException _) {
            // The parent has left, and has said what is missing.
        }
    }
}
