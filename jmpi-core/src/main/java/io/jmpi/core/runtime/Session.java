package io.jmpi.core.runtime;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.Op;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.comm.Job;
import io.jmpi.core.comm.Membership;
import io.jmpi.core.comm.Sheets;
import io.jmpi.core.engine.Context;
import io.jmpi.core.engine.Engine;
import io.jmpi.core.engine.SendBuffer;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.PlannerProvider;
import io.jmpi.core.settings.CoreSettings;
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
    private final Hosts hosts;
    private final Communicator world;
    private final @Nullable IntConsumer threadAbort;
    private final AtomicBoolean closed = new AtomicBoolean();

    // Made on first use, under this object's monitor, so that start-up does not load their classes.
    private @Nullable Sheets sheets;
    private @Nullable Communicator self;
    private volatile @Nullable SendBuffer sendBuffer;

    /** {@code threadAbort} ends a job of threads; without one, an abort ends the process. */
    Session(Bootstrap bootstrap, Settings settings, Engine.Wiring wiring, @Nullable IntConsumer threadAbort) {
        PlannerProvider planners = PlannerProvider.installed();
        if (planners == null) {
            throw new MpiException(ErrorClass.OTHER, "jmpi-collectives is missing: depend on io.jmpi:jmpi");
        }
        this.bootstrap = bootstrap;
        this.threadAbort = threadAbort;
        planner = planners.planner(settings);
        planner.checkJob(wiring.size());
        engine = new Engine(wiring, settings);
        host = wiring.host();
        hosts = wiring.hosts();
        world = Communicator.predefined(
                this, Membership.of(engine.world(), hosts, host, new int[wiring.size()]), "MPI_COMM_WORLD");
        if (threadAbort == null) {
            engine.reportTo(bootstrap);
        }
        engine.startHelpers();
        long schedules = planner.filesFingerprint();
        if (schedules != 0 && threadAbort == null) {
            checkSameSchedules(schedules);
        }
        if (threadAbort == null) {
            beginTrace();
        }
    }

    /** A collective call if tracing is on, so ranks that are threads each make it once they run. */
    void beginTrace() {
        if (engine.tracer != null) {
            String folder = engine.settings().get(CoreSettings.TRACE);
            engine.tracer.open(folder, world, engine.world(), hosts);
        }
    }

    private void endTrace(boolean orderly) {
        if (engine.tracer != null) {
            engine.tracer.close(orderly);
        }
    }

    /** Each process has read its own copy of the schedule files, and a stale one would hang the job or mix up blocks. */
    private void checkSameSchedules(long fingerprint) {
        if (world.allreduce(fingerprint, Op.MIN) != world.allreduce(fingerprint, Op.MAX)) {
            throw new MpiException(ErrorClass.ARG, "jmpi.collective.schedule: the files are not the same on all ranks");
        }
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
    public Hosts hosts() {
        return hosts;
    }

    @Override
    public synchronized Sheets sheets() {
        if (sheets == null) {
            sheets = new Sheets(host);
        }
        return sheets;
    }

    @Override
    public synchronized SendBuffer sendBuffer() {
        SendBuffer buffer = sendBuffer;
        if (buffer == null) {
            buffer = new SendBuffer(engine);
            sendBuffer = buffer;
        }
        return buffer;
    }

    @Override
    public synchronized Comm self() {
        if (self == null) {
            int[] alone = {world.rank()};
            Context context = new Context(engine, 0, alone, new int[] {engine.newContextId()});
            self = Communicator.predefined(this, new Membership(context, hosts.select(alone), null), "MPI_COMM_SELF");
        }
        return self;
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
        if (closed.getAndSet(true)) {
            return;
        }
        try {
            deleteAttributes();
            engine.settleWrites();
        } finally {
            deliverBuffered();
            endTrace(true);
            if (engine.close()) {
                bootstrap.finish();
            }
        }
        engine.throwWhatIsLeft();
    }

    /** Leaves a job that has failed: no callback runs and nothing more is delivered. */
    void abandon() {
        endTrace(false);
        if (!closed.getAndSet(true) && engine.close()) {
            bootstrap.finish();
        }
    }

    /** The callbacks may still communicate. */
    private void deleteAttributes() {
        Communicator alone;
        synchronized (this) {
            alone = self;
        }
        if (alone != null) {
            alone.deleteAttributes();
        }
        world.deleteAttributes();
    }

    private void deliverBuffered() {
        SendBuffer buffer = sendBuffer;
        if (buffer != null) {
            try {
                buffer.flush(true);
            } catch (MpiException e) {
                System.err.println("jmpi: " + e.getMessage());
            }
        }
    }
}
