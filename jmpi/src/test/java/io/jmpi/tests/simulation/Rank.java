package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.MpiException;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.runtime.Floors;
import io.jmpi.core.shm.Board;
import io.jmpi.core.transport.Effort;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One rank's threads, and the requests that its main thread has yet to see the end of. */
final class Rank {
    /** No exchange has it. */
    private static final int UNUSED_TAG = 0;

    final int number;
    final Floors floors;
    final List<Comm> comms;

    /** By the communicator's index, for those that have one. */
    final Map<Integer, Board> boards;

    final Program main;
    final Program second;

    /** The main thread makes no further call of its script until this many collectives have ended. */
    int awaitedCollectives;

    private final Run run;
    private final List<Open> open = new ArrayList<>();

    /** While the main thread rests, a receive that no message fits. Cancelling it calls the thread back. */
    private @Nullable Request recall;

    private boolean dismissed;

    /** {@code onEnd} runs if the request ends without an error, and {@code onError} otherwise. */
    record Open(String name, Request request, Consumer<Status> onEnd, Runnable onError) {}

    Rank(Run run, int number, Floors floors, List<Comm> comms, Map<Integer, Board> boards) {
        this.run = run;
        this.number = number;
        this.floors = floors;
        this.comms = comms;
        this.boards = boards;
        main = new Program(run, this);
        second = new Program(run, this);
    }

    /** The watch polls, which would hide a lost wake-up, so it has no part until a rank leaves. */
    void start() {
        floors.engine.startHelpers(() -> {
            if (run.closing) {
                floors.watch.run();
            }
        });
        run.turns.start(number, this::play);
        if (!second.script.isEmpty()) {
            run.reached.add("second thread");
            run.turns.start(number, second::playAll);
        }
    }

    void track(String name, Request request, Consumer<Status> onEnd, Runnable onError) {
        run.record(number, name, -1, 0);
        open.add(new Open(name, request, onEnd, onError));
    }

    private void play() {
        while (!dismissed) {
            if (run.chance(50)) {
                run.turns.pass();
            }
            if (!open.isEmpty() && run.chance(50)) {
                test(run.below(open.size()));
            } else if (!main.script.isEmpty() && awaitedCollectives == 0) {
                main.goOn();
            } else {
                rest();
            }
        }
    }

    /** Waits inside jmpi until a request ends, or the director calls. */
    private void rest() {
        boolean sound = attempt(() -> {
            Request own = comms.get(Cluster.MAIN_COMM).irecv(Buf.of(new long[0]), number, UNUSED_TAG);
            recall = own;
            try {
                run.record(number, "awaitAny", -1, open.size());
                int index = Request.awaitAny(Stream.concat(open.stream().map(Open::request), Stream.of(own))
                        .toArray(Request[]::new));
                require(index == open.size() || test(index), () -> "awaitAny chose a request that is not over");
            } finally {
                recall = null;
                own.cancel();
            }
            require(own.await().cancelled(), () -> "rank " + number + " got a message that nobody sent");
        });
        for (int i = open.size() - 1; i >= 0 && !sound; i--) {
            test(i);
        }
        if (open.isEmpty() && main.script.isEmpty() && !floors.engine.health.isSound()) {
            run.turns.await(() -> dismissed, Engine.FOREVER);
        }
    }

    /** Tells whether the calls went without an error. */
    boolean attempt(Runnable calls) {
        try {
            calls.run();
            return true;
        } catch (MpiException e) {
            excuse(e);
            return false;
        }
    }

    /** An error is a fault unless the run has been damaged, and so is one that an exception in the runtime has caused. */
    private void excuse(MpiException e) {
        if (!run.damaged || (e.getCause() != null && !(e.getCause() instanceof MpiException))) {
            throw e;
        }
    }

    /** Returns whether the request has ended. */
    private boolean test(int index) {
        Open tested = open.get(index);
        try {
            if (!tested.request().test()) {
                return false;
            }
        } catch (MpiException e) {
            excuse(e);
            open.remove(index);
            run.record(number, "error", -1, index);
            tested.onError().run();
            return true;
        }
        open.remove(index);
        run.record(number, "end", -1, index);
        Status status = tested.request().await();
        attempt(() -> tested.onEnd().accept(status));
        return true;
    }

    // The rest is for the director, when no thread can run.

    /** A thread that sleeps has nothing to do. */
    void requireNoWork() {
        Engine engine = floors.engine;
        boolean idle = engine.locked(() -> engine.health.isSound()
                ? engine.progress.sleepers().stream()
                                .noneMatch(each -> each.operation().isOver())
                        && (engine.progress.sleepers().isEmpty() || engine.progress.step(Effort.WAITING) == 0)
                : engine.progress.sleepers().isEmpty());
        require(idle, () -> "rank " + number + " hangs because a wake-up was lost");
    }

    /** Only the requests that may find no partner are left. */
    void requireRest() {
        for (Program program : List.of(main, second)) {
            require(program.inside == null, () -> "rank " + number + " hangs in " + program.inside);
        }
        if (awaitedCollectives > 0) {
            requireNoRequests();
        }
    }

    void requireNoRequests() {
        require(
                open.isEmpty(),
                () -> "rank " + number + " hangs in "
                        + open.stream().map(Open::name).toList());
    }

    /** Has the main thread look at its script again. */
    void recall() {
        if (recall != null) {
            recall.cancel();
        }
    }

    void dismiss() {
        dismissed = true;
        recall();
    }
}
