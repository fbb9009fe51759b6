package io.jmpi.core.tuning;

import io.jmpi.Codec;
import io.jmpi.Comm;
import io.jmpi.Message;
import io.jmpi.MpiException;
import io.jmpi.Request;
import io.jmpi.core.profile.Finding;
import io.jmpi.core.profile.ProfileProvider;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Takes the findings of a tuned job to rank 0, which writes the profile. They are sent as they come, and nobody waits for them: a
 * rank that closes its session must leave at once, as the others may be waiting for it by mistake.
 */
public final class Tuner {
    public static final int TAG = 0;

    private static final Codec<Finding> CODEC = Codec.standard(Finding.class);

    /** Which of two communicators of one shape gives the rule. */
    private static final Comparator<Finding> WEIGHT = Comparator.comparing(Finding::isFinal)
            .thenComparing(finding -> !finding.nanos().isEmpty())
            .thenComparingLong(Finding::calls);

    private final String file;
    private final long startNanos = System.nanoTime();

    // Under this object's monitor.
    private final Map<String, Finding> findings = new LinkedHashMap<>();
    private final List<Request> sends = new ArrayList<>();
    private @Nullable Comm channel;

    public Tuner(Settings settings) {
        file = settings.get(CoreSettings.TUNE);
    }

    /** {@code channel} is a copy of the world that nobody else uses. */
    public synchronized void open(Comm channel) {
        if (channel.rank() == 0) {
            ProfileProvider.required(CoreSettings.TUNE).checkWritable(file);
        }
        this.channel = channel;
    }

    long elapsedNanos() {
        return System.nanoTime() - startNanos;
    }

    /** All ranks of a communicator have the same finding, and one {@code speaks} for them. */
    synchronized void report(Finding finding, boolean speaks) {
        Finding known = findings.get(finding.key());
        // Only news is sent, since rank 0 keeps the messages until it ends.
        boolean isNews = known == null
                || !known.algorithm().equals(finding.algorithm())
                || known.isFinal() != finding.isFinal()
                || known.nanos().isEmpty() != finding.nanos().isEmpty();
        boolean counts = (speaks || (channel != null && channel.rank() == 0)) && keep(finding);
        if (counts && isNews && channel != null && channel.rank() != 0) {
            try {
                sends.removeIf(Request::test);
                sends.add(channel.nonblocking().sendObject(finding, 0, TAG, CODEC));
            } catch (MpiException _) {
                // Rank 0 has left, and has written what was known by then. The program's call goes on.
            }
        }
    }

    /** Returns whether it now gives its key's rule. */
    private boolean keep(Finding finding) {
        Finding known = findings.get(finding.key());
        boolean counts = known == null || WEIGHT.compare(finding, known) >= 0;
        if (counts) {
            findings.put(finding.key(), finding);
        }
        return counts;
    }

    synchronized List<Finding> findings() {
        return List.copyOf(findings.values());
    }

    /** Before the rank leaves its job. */
    public synchronized void settle() {
        sends.removeIf(Request::test);
        sends.forEach(Request::cancel);
        while (channel != null && channel.rank() == 0) {
            Optional<Message> message = channel.tryClaim(Comm.ANY_SOURCE, TAG); // its sender can no longer cancel it
            if (message.isEmpty()) {
                return;
            }
            keep(message.get().recvObject(CODEC));
        }
    }

    /** Once the rank has left in good order, so that a failed job does not replace an earlier profile. */
    public synchronized void write() {
        if (channel != null && channel.rank() == 0) {
            ProfileProvider.required(CoreSettings.TUNE).write(file, findings());
        }
    }
}
