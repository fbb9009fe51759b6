package io.jmpi.tests.simulation;

import io.jmpi.Comm;
import io.jmpi.MpiException;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.core.runtime.Floors;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;

/** One rank's program: the calls that it has yet to make, and the requests that it has yet to see the end of. */
final class Rank {
    private static final int UNUSED_TAG = 999;

    final int number;
    final Floors floors;
    final List<Comm> comms;
    final Deque<Runnable> script = new ArrayDeque<>();
    final List<Open> open = new ArrayList<>();

    /** The rank makes no further call of its script until this many collectives have ended. */
    int awaitedCollectives;

    private final Run run;

    /** {@code onEnd} runs if the request ends without an error, and {@code onError} otherwise. */
    record Open(String name, Request request, Consumer<Status> onEnd, Runnable onError) {}

    Rank(Run run, int number, Floors floors, List<Comm> comms) {
        this.run = run;
        this.number = number;
        this.floors = floors;
        this.comms = comms;
    }

    void track(String name, Request request, Consumer<Status> onEnd) {
        track(name, request, onEnd, () -> {});
    }

    void track(String name, Request request, Consumer<Status> onEnd, Runnable onError) {
        run.record(number, name, -1, 0);
        open.add(new Open(name, request, onEnd, onError));
    }

    /** Makes one call. */
    void step() {
        if (mayGoOn() && run.chance(40)) {
            goOn();
        } else if (open.isEmpty()) {
            poll();
        } else {
            test(run.below(open.size()));
        }
    }

    /** Does everything that it can do. */
    void sweep() {
        poll();
        for (int i = open.size() - 1; i >= 0; i--) {
            test(i);
        }
        if (mayGoOn()) {
            goOn();
        }
    }

    /** Tells whether the calls went without an error. An error is a fault unless the run has been damaged. */
    boolean attempt(Runnable calls) {
        try {
            calls.run();
            return true;
        } catch (MpiException e) {
            if (!run.damaged) {
                throw e;
            }
            return false;
        }
    }

    private boolean mayGoOn() {
        return !script.isEmpty() && awaitedCollectives == 0;
    }

    private void goOn() {
        run.record(number, "call", -1, script.size());
        attempt(script.remove());
    }

    /** Stands in for the helper thread. */
    private void poll() {
        attempt(() -> Run.require(
                comms.getFirst().tryProbe(Comm.ANY_SOURCE, UNUSED_TAG).isEmpty(),
                () -> "rank " + number + " found a message that nobody sent"));
    }

    private void test(int index) {
        Open tested = open.get(index);
        try {
            if (!tested.request().test()) {
                return;
            }
        } catch (MpiException e) {
            if (!run.damaged) {
                throw e;
            }
            open.remove(index);
            run.record(number, "error", -1, index);
            tested.onError().run();
            return;
        }
        open.remove(index);
        run.record(number, "end", -1, index);
        Status status = tested.request().await();
        attempt(() -> tested.onEnd().accept(status));
    }
}
