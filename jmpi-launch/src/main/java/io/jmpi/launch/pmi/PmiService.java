package io.jmpi.launch.pmi;

import java.net.ProtocolException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Answers the PMI-1 requests of one world: its key-value space and its barrier. The ranks of other hosts have a
 * {@link HostPmi} in between.
 */
public final class PmiService {
    static final String PUT_REPLY = "cmd=put_result rc=0 msg=success";

    /** A jmpi rank puts such a key when it leaves, and its peers get it with no fence in between. */
    private static final String UNFENCED_PREFIX = "finished-";

    private final String jobId;
    private final int size;
    private final int[] applicationOfRank;
    private final PmiEvents events;
    private final JobMonitor monitor;
    private final String program;
    private final AtomicLong requests = new AtomicLong();
    private final AtomicLong polls = new AtomicLong();

    // Guarded by this.
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, String> unshared = new HashMap<>();
    private final BitSet inBarrier = new BitSet();
    private final Map<Integer, Consumer<String>> barrierReplies = new HashMap<>();
    private @Nullable Consumer<String> agents;
    private @Nullable Long lastFenceAt;

    /** Replaced and never changed, so that reading takes no lock. */
    private volatile BitSet dead = new BitSet();

    /** Hosts are numbered from 0, in the order of their first ranks. */
    public PmiService(
            String jobId,
            int[] hostOfRank,
            int[] applicationOfRank,
            PmiEvents events,
            JobMonitor monitor,
            String program) {
        this.jobId = jobId;
        this.size = hostOfRank.length;
        this.applicationOfRank = applicationOfRank.clone();
        this.events = events;
        this.monitor = monitor;
        this.program = program;
        String mapping = ProcessMapping.of(hostOfRank);
        if (!mapping.isEmpty()) {
            values.put("PMI_process_mapping", mapping);
        }
    }

    /** Gives values, and the ends of fences, to what takes them to every {@link HostPmi}. That must not block. */
    public synchronized void shareWith(Consumer<String> allAgents) {
        agents = allAgents;
        unshared.putAll(values);
        share("");
    }

    /** Takes the puts of a host's ranks, and their entries into the barrier. */
    public void takeFromAgent(String text) {
        countRequest();
        PmiBatch batch = PmiBatch.parse(text);
        synchronized (this) {
            batch.values().forEach(this::put);
            for (String rank : batch.head().split(" ", -1)) {
                if (!rank.isEmpty()) {
                    enterBarrier(Integer.parseInt(rank), null);
                }
            }
        }
    }

    /** How many requests have reached the launcher, from its own host's ranks and from agents. */
    public long requests() {
        return requests.get();
    }

    /** How many of them grow with the time that ranks wait: reports of stalls, and questions whether a peer has finished. */
    public long polls() {
        return polls.get();
    }

    /** The {@link System#nanoTime} at which the latest barrier was complete, if any was. */
    public synchronized @Nullable Long lastFenceAt() {
        return lastFenceAt;
    }

    /** The reply to a request that needs no state, or null for any other. */
    static @Nullable String fixedReply(String command, String jobId, int size, int application) {
        return switch (command) {
            case "get_maxes" -> "cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=1024 rc=0";
            case "get_my_kvsname" -> "cmd=my_kvsname kvsname=jmpi_" + jobId + " rc=0";
            case "get_appnum" -> "cmd=appnum appnum=" + application + " rc=0";
            case "get_universe_size" -> "cmd=universe_size size=" + size + " rc=0";
            default -> null;
        };
    }

    static String getReply(String value) {
        return "cmd=get_result rc=0 msg=success value=" + value;
    }

    /** Such a put goes to the launcher at once, and an agent keeps the value only until the next fence. */
    static boolean isUnfenced(String key) {
        return key.startsWith(UNFENCED_PREFIX);
    }

    void countRequest() {
        requests.incrementAndGet();
    }

    void failed(String cause) {
        events.failed(cause);
    }

    String summary() {
        return ProcessHandle.current().pid() + " " + size + (size == 1 ? " rank of " : " ranks of ") + program;
    }

    /** No barrier waits for the rank from now on. */
    public void died(int rank) {
        monitor.setDead(rank);
        synchronized (this) {
            BitSet more = (BitSet) dead.clone();
            more.set(rank);
            dead = more;
            inBarrier.clear(rank);
            barrierReplies.remove(rank);
            releaseBarrierIfFull();
        }
    }

    boolean isDead(int rank) {
        return dead.get(rank);
    }

    void answer(int rank, PmiRequest request, Consumer<String> reply) throws ProtocolException {
        String fixed = fixedReply(request.text("cmd"), jobId, size, applicationOfRank[rank]);
        if (fixed != null) {
            reply.accept(fixed);
            return;
        } else if (isPoll(rank, request)) {
            polls.incrementAndGet();
        }
        switch (request.text("cmd")) {
            case "init" -> {
                int rc = request.number("pmi_version") == 1 ? 0 : -1;
                events.initialized(rank);
                monitor.setFinished(rank, false);
                reply.accept("cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=" + rc);
            }
            case "put" -> {
                put(request.text("key"), request.text("value"));
                reply.accept(PUT_REPLY);
            }
            case "get" -> reply.accept(get(request.text("key")));
            case "barrier_in" -> enterBarrier(rank, reply);
            case "finalize" -> {
                events.finalized(rank);
                monitor.setFinished(rank, true);
                reply.accept("cmd=finalize_ack rc=0");
            }
            case "abort" -> events.aborted(rank, request.number("exitcode"));
            case "jmpi_bystander" -> events.standsBy(rank, () -> reply.accept("cmd=jmpi_turn rc=0"));
            case "jmpi_watch" -> monitor.onWatch(rank, request, reply);
            case "jmpi_text" -> monitor.onText(rank, request);
            case "jmpi_state" -> monitor.onState(rank, request);
            default -> throw request.refused("is not a request that jmpiexec knows");
        }
    }

    private boolean isPoll(int rank, PmiRequest request) throws ProtocolException {
        return switch (request.text("cmd")) {
            case "get" -> isUnfenced(request.text("key"));
            case "jmpi_watch" -> monitor.watches(rank);
            case "jmpi_text", "jmpi_state" -> true;
            default -> false;
        };
    }

    private synchronized void put(String key, String value) {
        boolean replaced = values.put(key, value) != null;
        if (agents != null) {
            unshared.put(key, value);
            if (replaced && isUnfenced(key)) {
                share("");
            }
        }
    }

    private synchronized String get(String key) {
        if (isUnfenced(key) && unshared.containsKey(key)) {
            // Where one peer asks, all may. The agents answer them from now on.
            share("");
        }
        String value = values.get(key);
        return value == null ? "cmd=get_result rc=-1 msg=key_not_found value=unknown" : getReply(value);
    }

    private void share(String endOfBarrier) {
        if (agents != null) {
            if (!endOfBarrier.isEmpty()) {
                unshared.keySet().removeIf(PmiService::isUnfenced);
            }
            agents.accept(new PmiBatch(endOfBarrier, unshared).text());
            unshared.clear();
        }
    }

    /** A rank behind an agent has no reply of its own. */
    private synchronized void enterBarrier(int rank, @Nullable Consumer<String> reply) {
        if (!isDead(rank)) {
            events.enteredBarrier(rank);
            inBarrier.set(rank);
            if (reply != null) {
                barrierReplies.put(rank, reply);
            }
            releaseBarrierIfFull();
        }
    }

    private void releaseBarrierIfFull() {
        if (inBarrier.cardinality() + dead.cardinality() == size) {
            events.leftBarrier();
            String line = dead.isEmpty()
                    ? "cmd=barrier_out rc=0"
                    : "cmd=barrier_out rc=0 jmpi_dead=" + HexFormat.of().formatHex(dead.toByteArray());
            lastFenceAt = System.nanoTime();
            share(line);
            for (Consumer<String> waiting : barrierReplies.values()) {
                waiting.accept(line);
            }
            inBarrier.clear();
            barrierReplies.clear();
        }
    }
}
