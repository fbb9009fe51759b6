package io.jmpi.launch.pmi;

import java.net.ProtocolException;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Consumer;

/** Answers the PMI-1 requests of one world: its key-value space and its barrier. */
public final class PmiService {
    private final String name;
    private final int size;
    private final int[] applicationOfRank;
    private final PmiEvents events;
    private final JobMonitor monitor;
    private final String program;
    private final Map<String, String> values = new HashMap<>();
    private final Map<Integer, Consumer<String>> inBarrier = new HashMap<>();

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
        this.name = "jmpi_" + jobId;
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
            inBarrier.remove(rank);
            releaseBarrierIfFull();
        }
    }

    boolean isDead(int rank) {
        return dead.get(rank);
    }

    void answer(int rank, PmiRequest request, Consumer<String> reply) throws ProtocolException {
        switch (request.text("cmd")) {
            case "init" -> {
                int rc = request.number("pmi_version") == 1 ? 0 : -1;
                events.initialized(rank);
                monitor.setFinished(rank, false);
                reply.accept("cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=" + rc);
            }
            case "get_maxes" -> reply.accept("cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=1024 rc=0");
            case "get_my_kvsname" -> reply.accept("cmd=my_kvsname kvsname=" + name + " rc=0");
            case "get_appnum" -> reply.accept("cmd=appnum appnum=" + applicationOfRank[rank] + " rc=0");
            case "get_universe_size" -> reply.accept("cmd=universe_size size=" + size + " rc=0");
            case "put" -> reply.accept(put(request.text("key"), request.text("value")));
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

    private synchronized String put(String key, String value) {
        values.put(key, value);
        return "cmd=put_result rc=0 msg=success";
    }

    private synchronized String get(String key) {
        String value = values.get(key);
        return value == null
                ? "cmd=get_result rc=-1 msg=key_not_found value=unknown"
                : "cmd=get_result rc=0 msg=success value=" + value;
    }

    private synchronized void enterBarrier(int rank, Consumer<String> reply) {
        if (!isDead(rank)) {
            events.enteredBarrier(rank);
            inBarrier.put(rank, reply);
            releaseBarrierIfFull();
        }
    }

    private void releaseBarrierIfFull() {
        if (inBarrier.size() + dead.cardinality() == size) {
            events.leftBarrier();
            String line = dead.isEmpty()
                    ? "cmd=barrier_out rc=0"
                    : "cmd=barrier_out rc=0 jmpi_dead=" + HexFormat.of().formatHex(dead.toByteArray());
            for (Consumer<String> waiting : inBarrier.values()) {
                waiting.accept(line);
            }
            inBarrier.clear();
        }
    }
}
