package io.jmpi.core.runtime;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.Op;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.GuestBootstrap;
import io.jmpi.core.bootstrap.JobControl;
import io.jmpi.core.comm.Blueprints;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.comm.Job;
import io.jmpi.core.comm.Membership;
import io.jmpi.core.dynamic.Connector;
import io.jmpi.core.file.ParallelFiles;
import io.jmpi.core.identity.Acquaintances;
import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.LocalRank;
import io.jmpi.core.operation.SendBuffer;
import io.jmpi.core.pool.TaskPools;
import io.jmpi.core.progress.ProgressThread;
import io.jmpi.core.progress.Scheduler;
import io.jmpi.core.protocol.Envelopes;
import io.jmpi.core.recovery.Survival;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.PlannerProvider;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.settings.Warnings;
import io.jmpi.core.shm.Host;
import io.jmpi.core.shm.SheetLender;
import io.jmpi.core.tuning.Tuner;
import io.jmpi.core.window.Windows;
import io.jmpi.spi.Connections;
import io.jmpi.spi.Failure;
import io.jmpi.spi.FileFactory;
import io.jmpi.spi.TaskPoolFactory;
import io.jmpi.spi.WindowFactory;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/** One rank, from joining its job to leaving it. */
final class Session implements MpiSession, Job {
    private final Bootstrap bootstrap;
    private final Floors floors;
    private final LocalRank home;
    private final Planner planner;
    private final @Nullable Tuner tuner;
    private final Host host;
    private final Hosts hosts;
    private final long id;
    private final Communicator world;
    private final @Nullable IntConsumer threadAbort;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Blueprints blueprints = new Blueprints();

    // Made on first use, under this object's monitor, so that start-up does not load their classes.
    private @Nullable SheetLender sheets;
    private @Nullable Communicator self;
    private @Nullable Acquaintances acquaintances;
    private @Nullable Connector connector;
    private volatile @Nullable SendBuffer sendBuffer;

    /** {@code threadAbort} ends a job of threads; without one, an abort ends a guest's session, or else the process. */
    Session(
            Bootstrap bootstrap,
            Settings settings,
            Wiring wiring,
            Scheduler scheduler,
            @Nullable IntConsumer threadAbort) {
        PlannerProvider planners = PlannerProvider.installed();
        if (planners == null) {
            throw new MpiException(ErrorClass.OTHER, "jmpi-collectives is missing: depend on io.jmpi:jmpi");
        }
        this.bootstrap = bootstrap;
        this.threadAbort = threadAbort;
        planner = planners.planner(settings);
        planner.checkJob(wiring.size());
        tuner = CoreSettings.tunes(settings) ? new Tuner(settings) : null;
        host = wiring.host();
        floors = new Floors(wiring, settings, scheduler);
        home = floors.home;
        hosts = wiring.hosts();
        id = wiring.session();
        int[] worldSheets = new int[wiring.size()];
        Arrays.fill(worldSheets, SheetLender.WORLD);
        world = Communicator.predefined(
                this,
                new Membership(home.world, hosts, BoardRunner.of(home.world, hosts, host, worldSheets)),
                "MPI_COMM_WORLD");
        if (threadAbort == null) {
            floors.watch.reportTo(bootstrap);
        }
        JobControl launcher = bootstrap.control();
        if (CoreSettings.survives(settings) && launcher != null) {
            floors.survival.relyOn(launcher, acquaintances(), bootstrap.dead());
        } else if (CoreSettings.survives(settings)) {
            floors.survival.relyOnMajority();
        }
        floors.engine.startHelpers(floors.watch);
    }

    /** The collective part of a start, unless the ranks are threads. */
    void begin() {
        long schedules = planner.filesFingerprint();
        if (schedules != 0) {
            checkSameSchedules(schedules);
        }
        beginObserving();
        JobControl launcher = bootstrap.control();
        String parentPort = launcher == null ? null : launcher.parentPort();
        if (launcher != null && parentPort != null) {
            connector().meetParent(world, launcher, parentPort);
        }
    }

    /** A collective call if tracing or tuning is on, so ranks that are threads each make it once they run. */
    void beginObserving() {
        if (floors.tracer != null) {
            floors.tracer.open(world, home.world, hosts);
        }
        if (tuner != null) {
            Communicator channel = world.dependentCopy(true);
            home.tuningEnvelope = Envelopes.of(channel.membership().context().id, Tuner.TAG, false);
            tuner.open(channel);
        }
    }

    private void endTrace(boolean orderly) {
        if (floors.tracer != null) {
            floors.tracer.close(orderly);
        }
    }

    /** Each process has read its own copy of the schedule files, and a stale one would hang the job or mix up blocks. */
    private void checkSameSchedules(long fingerprint) {
        try {
            if (world.allreduce(fingerprint, Op.MIN) != world.allreduce(fingerprint, Op.MAX)) {
                throw new MpiException(
                        ErrorClass.ARG, "jmpi.collective.schedule: the files are not the same on all ranks");
            }
        } catch (MpiException e) {
            if (!e.isRecoverable()) { // else no call will follow a file, which is for the whole world
                throw e;
            }
        }
    }

    Floors floors() {
        return floors;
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
    public @Nullable Tuner tuner() {
        return tuner;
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
    public synchronized Acquaintances acquaintances() {
        if (acquaintances == null) {
            JobControl launcher = bootstrap.control();
            acquaintances = new Acquaintances(
                    floors.engine, home.settings, hosts, id, launcher == null ? "" : launcher.jobId());
        }
        return acquaintances;
    }

    @Override
    public Survival survival() {
        return floors.survival;
    }

    private synchronized Connector connector() {
        if (connector == null) {
            boolean spansHosts = host.members().cardinality() < hosts.ranks();
            connector = new Connector(bootstrap, home.settings, id, spansHosts);
        }
        return connector;
    }

    @Override
    public Connections connections(Communicator comm) {
        return connector().of(comm);
    }

    @Override
    public Blueprints blueprints() {
        return blueprints;
    }

    @Override
    public synchronized SheetLender sheets() {
        if (sheets == null) {
            sheets = new SheetLender(host);
        }
        return sheets;
    }

    @Override
    public synchronized SendBuffer sendBuffer() {
        SendBuffer buffer = sendBuffer;
        if (buffer == null) {
            buffer = new SendBuffer(home.world);
            sendBuffer = buffer;
        }
        return buffer;
    }

    @Override
    public synchronized Comm self() {
        if (self == null) {
            int[] alone = {world.rank()};
            Context context = new Context(home, 0, alone, new int[] {home.newContextId()});
            self = Communicator.predefined(this, new Membership(context, hosts.select(alone), null), "MPI_COMM_SELF");
        }
        return self;
    }

    @Override
    public WindowFactory windows(Communicator comm) {
        return new Windows(comm);
    }

    @Override
    public FileFactory files(Communicator comm) {
        return new ParallelFiles(comm);
    }

    @Override
    public TaskPoolFactory pools(Communicator comm) {
        return new TaskPools(comm);
    }

    @Override
    public void abort(int exitCode) {
        if (threadAbort != null) {
            threadAbort.accept(exitCode);
        } else if (bootstrap instanceof GuestBootstrap) {
            String reason = "rank " + world.rank() + " aborted the job with exit code " + exitCode;
            fail(reason);
            throw new MpiException(ErrorClass.PROC_ABORTED, reason);
        } else if (FailureReport.hasSparedHooks()) {
            throw new MpiException(ErrorClass.PROC_ABORTED, "the rank has failed while its JVM shuts down");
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
        boolean orderly;
        try {
            deleteAttributes();
            home.settleWrites();
            settleTuning();
        } finally {
            deliverBuffered();
            endTrace(true);
            orderly = leave();
        }
        Failure left = floors.engine.health.leftToReport();
        if (left != null) {
            throw left.exception("close", world.rank());
        } else if (tuner != null && orderly) {
            tuner.write();
        }
    }

    private void settleTuning() {
        try {
            if (tuner != null && floors.engine.health.isSound()) {
                tuner.settle();
            }
        } catch (MpiException e) {
            if (!floors.engine.health.isSound()) { // else a partner has left, and takes no more findings or sends none
                throw e;
            }
        }
    }

    /** Leaves a job that has failed: no callback runs and nothing more is delivered. */
    void abandon() {
        endTrace(false);
        if (!closed.getAndSet(true)) {
            leave();
        }
    }

    /** Leaves with no goodbye, so that the other ranks lose this one as if its process had died. */
    void fail(String reason) {
        floors.survival.announceAbort();
        floors.engine.abort(reason);
        if (Thread.currentThread() instanceof ProgressThread) { // leaving waits for that thread to end
            Thread.ofPlatform().daemon().name("jmpi-abort").start(this::abandon);
        } else {
            abandon();
        }
    }

    private boolean leave() {
        boolean orderly = false;
        try {
            orderly = floors.watch.leave();
        } finally {
            closeConnector();
            if (bootstrap instanceof GuestBootstrap) {
                host.vacate(orderly);
                home.holdings.closeAll();
            }
        }
        if (orderly) {
            bootstrap.finish();
        }
        return orderly;
    }

    private synchronized void closeConnector() {
        if (connector != null) {
            connector.close();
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
                Warnings.give(String.valueOf(e.getMessage()));
            }
        }
    }
}
