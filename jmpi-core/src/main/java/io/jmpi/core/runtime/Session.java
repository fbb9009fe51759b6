package io.jmpi.core.runtime;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.comm.Job;
import io.jmpi.core.comm.Membership;
import io.jmpi.core.engine.Engine;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.PlannerProvider;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.shm.Host;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One rank, from joining its job to leaving it. */
final class Session implements MpiSession, Job {
    private final Bootstrap bootstrap;
    private final Engine engine;
    private final Planner planner;
    private final Host host;
    private final Comm world;
    private final @Nullable IntConsumer threadAbort;
    private final AtomicBoolean closed = new AtomicBoolean();

    /** {@code threadAbort} ends a job of threads; without one, an abort ends the process. */
    Session(Bootstrap bootstrap, Settings settings, Engine.Wiring wiring, @Nullable IntConsumer threadAbort) {
        PlannerProvider planners = PlannerProvider.installed();
        if (planners == null) {
            throw new MpiException(ErrorClass.OTHER, "jmpi-collectives is missing: depend on io.jmpi:jmpi");
        }
        this.bootstrap = bootstrap;
        this.threadAbort = threadAbort;
        planner = planners.planner(settings);
        engine = new Engine(wiring, settings);
        host = wiring.host();
        world = new Communicator(this, Membership.of(engine.world(), wiring.hosts(), host, new int[wiring.size()]));
        engine.startHelpers();
    }

    Engine engine() {
        return engine;
    }

    @Override
    public Comm world() {
        return world;
    }

    @Override
    public Planner planner() {
        return planner;
    }

    @Override
    public Host host() {
        return host;
    }

    @Override
    public void abort(int exitCode) {
        if (threadAbort != null) {
            threadAbort.accept(exitCode);
        } else {
            halt(bootstrap, exitCode);
        }
    }

    /** Ends the job. It skips shutdown hooks, which might wait for peers that are being killed. */
    static void halt(Bootstrap bootstrap, int exitCode) {
        System.out.flush();
        System.err.flush();
        try {
            bootstrap.abort(exitCode);
        } finally {
            Runtime.getRuntime().halt(exitCode);
        }
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true) && engine.close()) {
            bootstrap.finish();
        }
    }
}
