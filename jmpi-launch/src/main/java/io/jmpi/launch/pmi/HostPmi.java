package io.jmpi.launch.pmi;

import io.jmpi.launch.RankSpec;
import io.jmpi.launch.host.HostPlan;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * An agent's half of a {@link PmiService}. It holds its ranks' puts until they have all entered a fence, and the end of
 * the fence brings it every rank's. So the launcher hears of no get, and of a fence twice for each host at most.
 */
public final class HostPmi implements PmiHandler {
    /** The launcher. No call blocks, and all arrive in order. */
    public interface Upstream {
        /** The reply, if there is one, goes straight to the rank. */
        void request(int rank, String line);

        /** For {@link PmiService#takeFromAgent}. */
        void fence(String batch);

        void failed(String cause);
    }

    private final HostPlan plan;
    private final Upstream launcher;
    private final DeathFeed deaths = new DeathFeed();

    // Guarded by this.
    private final Map<String, String> cache = new HashMap<>();
    private final Map<String, String> unsentValues = new HashMap<>();
    private final List<String> unsentEntries = new ArrayList<>();
    private final Map<Integer, Consumer<String>> inFence = new HashMap<>();
    private final Set<Integer> running;

    public HostPmi(HostPlan plan, Upstream launcher) {
        this.plan = plan;
        this.launcher = launcher;
        this.running = new HashSet<>(plan.ranks().keySet());
    }

    @Override
    public void request(int rank, String line, Consumer<String> reply) {
        PmiRequest request = new PmiRequest(line);
        try {
            String command = request.text("cmd");
            if (command.equals("barrier_in")) {
                enterFence(rank, reply);
                return;
            } else if (command.equals("abort")) {
                // The launcher then says for whom the rank has waited.
                sendUnsent();
            }
            RankSpec spec = Objects.requireNonNull(plan.ranks().get(rank));
            String answer = switch (command) {
                case "put" -> put(request.text("key"), request.text("value"));
                case "get" -> get(request.text("key"));
                default -> PmiService.fixedReply(command, plan.jobId(), plan.jobSize(), spec.application());
            };
            if (answer == null) {
                launcher.request(rank, line);
            } else {
                reply.accept(answer);
            }
        } catch (ProtocolException e) {
            failed("rank " + rank + " broke the PMI protocol: " + e.getMessage());
        }
    }

    @Override
    public void failed(String cause) {
        launcher.failed(cause);
    }

    @Override
    public DeathFeed deaths() {
        return deaths;
    }

    /** To be called before the launcher is told, since no fence waits for the rank from then on. */
    public synchronized void onExit(int rank) {
        running.remove(rank);
        inFence.remove(rank);
        sendUnsent();
    }

    /** Takes what {@link PmiService#shareWith} gives. */
    public void takeFromLauncher(String text) {
        PmiBatch batch = PmiBatch.parse(text);
        List<Consumer<String>> released = new ArrayList<>();
        synchronized (this) {
            if (!batch.head().isEmpty()) {
                cache.keySet().removeIf(PmiService::isUnfenced);
                released.addAll(inFence.values());
                inFence.clear();
            }
            cache.putAll(batch.values());
        }
        released.forEach(reply -> reply.accept(batch.head()));
    }

    /** Null if it is for the launcher to answer, as for the next. */
    private synchronized @Nullable String put(String key, String value) {
        if (PmiService.isUnfenced(key)) {
            return null;
        }
        cache.put(key, value);
        unsentValues.put(key, value);
        return PmiService.PUT_REPLY;
    }

    private synchronized @Nullable String get(String key) {
        String value = cache.get(key);
        return value == null ? null : PmiService.getReply(value);
    }

    private synchronized void enterFence(int rank, Consumer<String> reply) {
        if (running.contains(rank)) {
            inFence.put(rank, reply);
            unsentEntries.add(Integer.toString(rank));
            // The first at once, so that the launcher knows when a rank waits for one that has exited.
            if (inFence.size() == 1 || inFence.size() == running.size()) {
                sendUnsent();
            }
        }
    }

    private synchronized void sendUnsent() {
        if (!unsentEntries.isEmpty() || !unsentValues.isEmpty()) {
            launcher.fence(new PmiBatch(String.join(" ", unsentEntries), unsentValues).text());
            unsentEntries.clear();
            unsentValues.clear();
        }
    }
}
