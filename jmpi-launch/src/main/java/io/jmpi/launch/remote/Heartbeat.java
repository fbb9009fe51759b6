package io.jmpi.launch.remote;

import io.jmpi.launch.Program;
import io.jmpi.launch.RankSpec;
import io.jmpi.launch.host.HostPlan;
import io.jmpi.launch.remote.Frame.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Shows the other end of a link that this one lives, and notices when the other falls silent. */
final class Heartbeat {
    private static final String OPTION = "-Djmpi.peer-timeout=";
    private static final String VARIABLE = "JMPI_PEER_TIMEOUT";
    private static final long DEFAULT_SECONDS = 300;
    private static final int BEATS_PER_TIMEOUT = 8;

    private final Link link;
    private final long beatMillis;
    private final CountDownLatch stopped = new CountDownLatch(1);

    Heartbeat(Link link, long timeoutSeconds) {
        this.link = link;
        beatMillis = TimeUnit.SECONDS.toMillis(timeoutSeconds) / BEATS_PER_TIMEOUT;
    }

    /** {@code jmpi.peer-timeout} as the host's first rank gets it. The rank itself complains of a bad value. */
    static long timeoutSeconds(HostPlan plan, Map<String, String> forwarded) {
        RankSpec rank = plan.ranks().firstEntry().getValue();
        String text = rank.environment().getOrDefault(VARIABLE, forwarded.getOrDefault(VARIABLE, ""));
        if (rank.program() instanceof Program.Java java) {
            List<String> options = new ArrayList<>(java.jvmOptions());
            if (java.mainClass() == null) {
                options.addAll(java.arguments());
            }
            for (String option : options) {
                text = option.startsWith(OPTION) ? option.substring(OPTION.length()) : text;
            }
        }
        try {
            long seconds = Long.parseLong(text.strip());
            return seconds > 0 ? seconds : DEFAULT_SECONDS;
        } catch (NumberFormatException e) {
            return DEFAULT_SECONDS;
        }
    }

    void start(Runnable onSilence) {
        Background.start("jmpiexec-beat", () -> beat(onSilence));
    }

    void stop() {
        stopped.countDown();
    }

    /** Counts beats and not time, so that a pause of this process is not held against the other. */
    private void beat(Runnable onSilence) {
        int missed = 0;
        while (pause()) {
            link.send(new Frame(Kind.ALIVE, 0));
            missed = link.wasSilent() ? missed + 1 : 0;
            if (missed == BEATS_PER_TIMEOUT) {
                onSilence.run();
                return;
            }
        }
    }

    private boolean pause() {
        try {
            return !stopped.await(beatMillis, TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
