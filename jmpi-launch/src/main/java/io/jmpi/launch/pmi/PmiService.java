package io.jmpi.launch.pmi;

import java.net.ProtocolException;
import java.util.HashMap;
import java.util.Map;

/** Answers the PMI-1 requests of one job: its key-value space and its barrier. */
final class PmiService {
    private final String name;
    private final int size;
    private final PmiEvents events;
    private final Map<String, String> values = new HashMap<>();
    private final Map<Integer, PmiConnection> inBarrier = new HashMap<>();

    PmiService(String name, int size, PmiEvents events) {
        this.name = name;
        this.size = size;
        this.events = events;
        values.put("PMI_process_mapping", "(vector,(0,1," + size + "))");
    }

    /** Never waits for another rank, so that an abort is heard while a barrier is outstanding. */
    void answer(int rank, PmiRequest request, PmiConnection connection) throws ProtocolException {
        switch (request.text("cmd")) {
            case "init" -> {
                int rc = request.number("pmi_version") == 1 ? 0 : -1;
                events.initialized(rank);
                connection.reply("cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=" + rc);
            }
            case "get_maxes" -> connection.reply("cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=1024 rc=0");
            case "get_my_kvsname" -> connection.reply("cmd=my_kvsname kvsname=" + name + " rc=0");
            case "get_appnum" -> connection.reply("cmd=appnum appnum=0 rc=0");
            case "get_universe_size" -> connection.reply("cmd=universe_size size=" + size + " rc=0");
            case "put" -> connection.reply(put(request.text("key"), request.text("value")));
            case "get" -> connection.reply(get(request.text("key")));
            case "barrier_in" -> enterBarrier(rank, connection);
            case "finalize" -> {
                events.finalized(rank);
                connection.reply("cmd=finalize_ack rc=0");
            }
            case "abort" -> events.aborted(rank, request.number("exitcode"));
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

    private synchronized void enterBarrier(int rank, PmiConnection connection) {
        events.enteredBarrier(rank);
        inBarrier.put(rank, connection);
        if (inBarrier.size() == size) {
            for (PmiConnection waiting : inBarrier.values()) {
                waiting.reply("cmd=barrier_out rc=0");
            }
            inBarrier.clear();
        }
    }
}
