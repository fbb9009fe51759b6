package io.jmpi.core.runtime;

import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.RankBody;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.engine.Engine;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.spi.MpiProvider;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The runtime behind {@link io.jmpi.Mpi}. */
public final class CoreProvider implements MpiProvider {
    /** For the service loader. */
    public CoreProvider() {}

    @Override
    public void run(RankBody body) {
        Bootstrap bootstrap = Bootstraps.connect(System.getenv());
        Session session = null;
        try {
            session = join(bootstrap);
            body.run(session.world());
        } catch (Throwable failure) {
            if (bootstrap.launched()) {
                endJob(bootstrap, failure, session == null);
            }
            throw ThreadJob.unchecked(failure);
        } finally {
            if (session != null) {
                session.close();
            }
        }
    }

    /** Prints in one write, so that ranks that fail together do not mix their stacks. */
    private static void endJob(Bootstrap bootstrap, Throwable failure, boolean starting) {
        try {
            StringWriter text = new StringWriter();
            text.append("jmpi: rank ").append(String.valueOf(bootstrap.rank()));
            if (starting && failure instanceof MpiException) {
                text.append(" cannot start: ").append(failure.getMessage()).append(System.lineSeparator());
            } else {
                failure.printStackTrace(new PrintWriter(text.append(" failed: ")));
            }
            System.err.print(text);
        } finally {
            Session.halt(bootstrap, 1);
        }
    }

    @Override
    public MpiSession init() {
        Bootstrap bootstrap = Bootstraps.connect(System.getenv());
        Session session = join(bootstrap);
        if (bootstrap.launched()) {
            endJobIfThisThreadFails(bootstrap);
        }
        return session;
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

    private static Session join(Bootstrap bootstrap) {
        Settings given = Settings.ofProcess(Map.of());
        RankProfile profile = profile(given, bootstrap.size());
        Settings settings = checked(given, profile, bootstrap.rank() == 0);
        Engine.Wiring wiring = ProcessWiring.connect(bootstrap, settings);
        if (profile != null && bootstrap.rank() == 0) {
            warn(profile.warningsAboutHosts(wiring.hosts().count()));
        }
        return new Session(bootstrap, settings, wiring, null);
    }

    @Override
    public void runThreads(int ranks, Map<String, String> overrides, RankBody body) {
        Settings given = Settings.ofProcess(overrides);
        ThreadJob.run(ranks, checked(given, profile(given, ranks), true), body);
    }

    private static @Nullable RankProfile profile(Settings given, int ranks) {
        String file = given.given(CoreSettings.PROFILE);
        return file == null ? null : new RankProfile(file, ranks);
    }

    private static Settings checked(Settings given, @Nullable RankProfile profile, boolean warn) {
        Settings settings = profile == null ? given : profile.applyBelow(given);
        List<String> warnings = settings.check(CoreSettings.all());
        if (warn) {
            warn(warnings);
            warn(profile == null ? List.of() : profile.warnings());
        }
        return settings;
    }

    private static void warn(List<String> warnings) {
        for (String warning : warnings) {
            System.err.println("jmpi: " + warning);
        }
    }
}
