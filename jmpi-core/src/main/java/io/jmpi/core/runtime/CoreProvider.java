package io.jmpi.core.runtime;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.RankBody;
import io.jmpi.Rendezvous;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.bootstrap.GuestBootstrap;
import io.jmpi.core.bootstrap.JoinAddress;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.profile.ProfileProvider;
import io.jmpi.core.profile.RankProfile;
import io.jmpi.core.progress.Scheduler;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.settings.Warnings;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.spi.LentWorld;
import io.jmpi.spi.MpiProvider;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The runtime behind {@link io.jmpi.Mpi}. */
public final class CoreProvider implements MpiProvider {
    /**
     * Holds the id of a process that has joined a launcher's job. A property is seen by a copy of jmpi in another class
     * loader too, and the id keeps it from counting in a child that is given all properties.
     */
    private static final String JOINED_PROPERTY = "io.jmpi.joined";

    /** Called by reflection. */
    public CoreProvider() {}

    @Override
    public void run(RankBody body) {
        MpiSession lent = LentWorld.current();
        if (lent != null) {
            runOn(lent.world(), body);
            return;
        }
        Bootstrap bootstrap = connect(Map.of());
        Session session = null;
        try {
            session = start(bootstrap, Map.of());
            body.run(session.world());
            session.close();
        } catch (Throwable failure) {
            if (bootstrap.launched()) {
                endJob(bootstrap, failure, session == null);
                session = null; // the JVM is shutting down, and a hook may be using it
            } else if (session != null && bootstrap instanceof GuestBootstrap) {
                session.fail("the rank has failed: " + failure);
            }
            throw ThreadJob.unchecked(failure);
        } finally {
            if (session != null) {
                session.close();
            }
        }
    }

    private static void runOn(Comm world, RankBody body) {
        try {
            body.run(world);
        } catch (Exception e) {
            throw ThreadJob.unchecked(e);
        }
    }

    private static Bootstrap connect(Map<String, String> overrides) {
        Bootstrap launcher = connectToLauncher();
        if (launcher != null) {
            return launcher;
        }
        Map<String, String> environment = Bootstraps.withoutInheritedSettings(System.getenv());
        Settings settings = Settings.ofProcess(overrides, environment);
        JoinAddress address = JoinAddress.of(settings, environment);
        return address == null
                ? Bootstraps.alone(System.getenv(), settings)
                : FabricProvider.required().join(address, settings);
    }

    private static synchronized @Nullable Bootstrap connectToLauncher() {
        String process = System.getProperty(JOINED_PROPERTY);
        if (process != null && process.equals(processId())) {
            throw new MpiException(
                    ErrorClass.OTHER, "this process has already joined its job, and a launched process can join once");
        }
        Bootstrap bootstrap = Bootstraps.connect(System.getenv());
        if (bootstrap != null) {
            System.setProperty(JOINED_PROPERTY, processId());
        }
        return bootstrap;
    }

    private static String processId() {
        return Long.toString(ProcessHandle.current().pid());
    }

    private static void endJob(Bootstrap bootstrap, Throwable failure, boolean starting) {
        if (starting && failure instanceof MpiException) {
            System.err.println("jmpi: rank " + bootstrap.rank() + " cannot start: " + failure.getMessage());
            Session.halt(bootstrap, 1);
        }
        FailureReport.endJob(bootstrap, failure);
    }

    @Override
    public MpiSession init(Map<String, String> overrides) {
        MpiSession lent = LentWorld.current();
        if (lent != null) {
            if (!overrides.isEmpty()) {
                Warnings.give("Mpi.init joins the test's job, so " + overrides.keySet()
                        + " count only in @MpiTest(settings = ...)");
            }
            return lent;
        }
        Bootstrap bootstrap = connect(overrides);
        if (bootstrap.launched()) {
            endJobIfThisThreadFails(bootstrap); // first, or a failed start would be a death, which a job may survive
        }
        return start(bootstrap, overrides);
    }

    @Override
    public MpiSession join(int rank, Rendezvous rendezvous, Map<String, String> overrides) {
        return start(FabricProvider.required().join(rank, rendezvous, ownSettings(overrides)), overrides);
    }

    /** Otherwise another thread, such as an executor's, keeps the process alive and its peers waiting. */
    private static void endJobIfThisThreadFails(Bootstrap bootstrap) {
        Thread thread = Thread.currentThread();
        Thread.UncaughtExceptionHandler own = thread.getUncaughtExceptionHandler();
        thread.setUncaughtExceptionHandler(new Thread.UncaughtExceptionHandler() {
            @Override
            public void uncaughtException(Thread failed, Throwable failure) {
                try {
                    // A thread group with no default handler would only print the stack a second time.
                    if (!(own instanceof ThreadGroup) || Thread.getDefaultUncaughtExceptionHandler() != null) {
                        own.uncaughtException(failed, failure);
                    }
                } finally {
                    endJob(bootstrap, failure, false);
                }
            }
        });
    }

    private static Session start(Bootstrap bootstrap, Map<String, String> overrides) {
        GuestBootstrap guest = bootstrap instanceof GuestBootstrap joined ? joined : null;
        Wiring wiring = null;
        Session session = null;
        try {
            Settings given = bootstrap.launched() ? Settings.ofProcess(overrides) : ownSettings(overrides);
            RankProfile profile = profile(given, bootstrap.size());
            Settings settings = checked(given, profile, bootstrap.rank() == 0);
            wiring = ProcessWiring.connect(bootstrap, settings, null);
            if (guest != null) {
                guest.endStart(null);
            }
            if (profile != null && bootstrap.rank() == 0) {
                warn(profile.warningsAboutHosts(wiring.hosts().count()));
            }
            session = new Session(bootstrap, settings, wiring, new Scheduler(wiring.host()), null);
            session.begin();
            return session;
        } catch (RuntimeException | Error e) {
            // A guest's process lives on, so only this tells the other ranks, and frees what it has.
            if (guest != null && session != null) {
                session.fail("the rank cannot start: " + e);
            } else if (guest != null) {
                guest.endStart(e instanceof MpiException ? String.valueOf(e.getMessage()) : e.toString());
                if (wiring != null) {
                    wiring.abandon();
                }
            }
            throw e;
        }
    }

    @Override
    public void runThreads(int ranks, Map<String, String> overrides, RankBody body) {
        Settings given = ownSettings(overrides);
        ThreadJob.run(ranks, checked(given, profile(given, ranks), true), body);
    }

    private static Settings ownSettings(Map<String, String> overrides) {
        return Settings.ofProcess(overrides, Bootstraps.withoutInheritedSettings(System.getenv()));
    }

    private static @Nullable RankProfile profile(Settings given, int ranks) {
        String file = given.given(CoreSettings.PROFILE);
        return file == null
                ? null
                : ProfileProvider.required(CoreSettings.PROFILE).read(file, ranks);
    }

    private static Settings checked(Settings given, @Nullable RankProfile profile, boolean warn) {
        Settings settings = profile == null ? given : profile.applyBelow(given);
        List<String> warnings = settings.check(KnownSettings.all());
        if (warn) {
            warn(warnings);
            warn(profile == null ? List.of() : profile.warnings());
        }
        return settings;
    }

    private static void warn(List<String> warnings) {
        for (String warning : warnings) {
            Warnings.give(warning);
        }
    }
}
