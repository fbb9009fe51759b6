package io.jmpi.core.watch;

import io.jmpi.Comm;
import io.jmpi.core.bootstrap.RankState;
import io.jmpi.core.operation.AnyOf;
import io.jmpi.core.operation.Service;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.progress.MemoryWait;
import io.jmpi.core.progress.Progress;
import io.jmpi.core.protocol.Arrival;
import io.jmpi.core.protocol.Envelopes;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Probe;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.core.protocol.Transfer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/** A rank's blocked threads, pending operations and unmatched messages, in words. All ranks are those of the world. */
final class RankReport {
    /** Of each kind of line. */
    private static final int MOST_SHOWN = 10;

    private static final int MOST_PARTS_SHOWN = 4;
    private static final int LONGEST_LINE = 600;

    /** Whether a thread waits for a send only because the checks buffer none. */
    boolean unbuffered;

    private final Map<Thread, String> waits = new LinkedHashMap<>();
    private final Set<Integer> awaited = new LinkedHashSet<>();
    private final List<String> lines = new ArrayList<>();

    /** Under the lock. */
    RankReport(Engine engine) {
        Waits pending = new Waits(engine.progress);
        int threads = 0;
        for (Progress.Sleeper wait : engine.progress.sleepers()) {
            if (threads++ < MOST_SHOWN) {
                addWait(wait.thread(), wait.operation(), pending);
            }
        }
        addRest(threads, "blocked threads");
        if (engine.closer() != null) {
            waits.put(engine.closer(), "other ranks to take what it has sent");
            for (Operation operation : pending.outstanding()) {
                addAwaited(operation);
            }
        }
        int operations = 0;
        List<Operation> ordered = new ArrayList<>(pending.outstanding());
        ordered.sort(Comparator.comparingLong(part -> part instanceof Receive receive ? receive.sequence() : -1));
        for (Operation operation : ordered) {
            if (!(operation.whole() instanceof Service) && operations++ < MOST_SHOWN) {
                lines.add("pending: " + describe(operation) + originOf(operation));
            }
        }
        addRest(operations, "pending operations");
        int messages = 0;
        for (Arrival arrival = engine.protocol.inventory.oldestUnmatched();
                arrival != null;
                arrival = arrival.newer()) {
            if (messages++ < MOST_SHOWN) {
                lines.add("unmatched: " + describe(arrival));
            }
        }
        addRest(messages, "unmatched messages");
    }

    List<Integer> awaitedRanks() {
        return List.copyOf(awaited);
    }

    /** Without the lock, since it stops threads to read their stacks. */
    String text(Thread mainThread) {
        List<String> all = new ArrayList<>();
        for (var wait : waits.entrySet()) {
            all.add(ThreadPlace.of(wait.getKey(), "blocked") + ", waits for " + wait.getValue());
        }
        if (!waits.containsKey(mainThread) && mainThread.isAlive()) {
            all.add(ThreadPlace.of(mainThread, "running"));
        }
        all.addAll(lines);
        StringBuilder text = new StringBuilder();
        for (String line : all) {
            String shown = line.length() > LONGEST_LINE ? line.substring(0, LONGEST_LINE) + "..." : line;
            if (text.length() + shown.length() + "  \n  ...\n".length() > RankState.LONGEST_TEXT) {
                return text + "  ...\n";
            }
            text.append("  ").append(shown.replaceAll("\\p{Cntrl}", "?")).append('\n');
        }
        return text.toString();
    }

    /** The unmatched messages, to follow an error's text. */
    static String unmatched(Engine engine) {
        StringJoiner text = new StringJoiner("; ", ". Unmatched: ", "").setEmptyValue("");
        Arrival arrival = engine.protocol.inventory.oldestUnmatched();
        for (int shown = 0; arrival != null && shown < MOST_PARTS_SHOWN; arrival = arrival.newer(), shown++) {
            text.add(describe(arrival));
        }
        return (arrival == null ? text : text.add("and more")).toString();
    }

    private void addWait(Thread thread, Operation wait, Waits pending) {
        StringJoiner parts = new StringJoiner(wait instanceof AnyOf ? " or " : " and ");
        parts.setEmptyValue(wait.name);
        int count = 0;
        for (Operation operation : pending.partsOf(wait)) {
            addAwaited(operation);
            unbuffered |= operation instanceof Send send && send.unbuffered;
            if (count++ < MOST_PARTS_SHOWN) {
                parts.add(describe(operation));
            }
        }
        if (count > MOST_PARTS_SHOWN) {
            parts.add((count - MOST_PARTS_SHOWN) + " more");
        }
        waits.put(thread, parts.toString());
    }

    private void addAwaited(Operation operation) {
        int peer = operation.awaitedPeer();
        if (peer >= 0 && awaited.size() < MOST_SHOWN) {
            awaited.add(peer);
        }
    }

    private void addRest(int count, String what) {
        if (count > MOST_SHOWN) {
            lines.add("and " + (count - MOST_SHOWN) + " more " + what);
        }
    }

    static String describe(Operation operation) {
        String peer = operation.awaitedPeer() < 0 ? "any rank" : "rank " + operation.awaitedPeer();
        if (operation instanceof Arrival arrival) {
            return "message of " + arrival.length() + " bytes from " + peer
                    + (Envelopes.isCollective(arrival.envelope()) ? ", of a collective" : tag(arrival.envelope()))
                    + communicator((int) (arrival.envelope() >>> 32) & ~1);
        }
        String what = switch (operation) {
            case Send send -> "send of " + send.length() + " bytes to " + peer + tagOrCollective(send);
            case Transfer receive -> "receive from " + peer + tagOrCollective(receive);
            case Probe probe -> "probe of " + peer + tag(probe.envelope());
            case MemoryWait wait -> wait.awaited();
            default -> operation.name;
        };
        return what + communicator(operation.space.id);
    }

    private static String tagOrCollective(Transfer transfer) {
        return Envelopes.isCollective(transfer.envelope()) ? ", part of " + transfer.name : tag(transfer.envelope());
    }

    private static String tag(long envelope) {
        return (int) envelope == Comm.ANY_TAG ? ", any tag" : ", tag " + (int) envelope;
    }

    static String communicator(int contextId) {
        int number = (contextId & ~Envelopes.ASIDE) / 2;
        return number == 0 ? ", on the world" : ", on communicator " + number;
    }

    private static String originOf(Operation operation) {
        if (operation.origin != null) {
            return ", started at " + operation.origin;
        }
        return operation.whole() == null ? "" : originOf(operation.whole());
    }
}
