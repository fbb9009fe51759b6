package io.jmpi.core.dynamic;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Spawn;
import io.jmpi.core.bootstrap.JobControl;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.JoinSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.transport.Port;
import io.jmpi.core.transport.PortLine;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The root's part of one spawn: it opens a port, and has jmpiexec start a world that will connect there. */
final class Spawning implements AutoCloseable {
    /** They are made for one world. */
    private static final Set<String> NOT_INHERITED = Set.of(
            CoreSettings.TRACE.name(),
            CoreSettings.PROFILE.name(),
            CoreSettings.TUNE.name(),
            "jmpi.collective.schedule");

    private final Connector connector;
    private final Communicator comm;
    private final List<Spawn> programs;
    private @Nullable Port port;

    Spawning(Connector connector, Communicator comm, List<Spawn> programs) {
        this.connector = connector;
        this.comm = comm;
        this.programs = programs;
    }

    /** Returns once the new world has called. */
    PortLine start(Runnable check) {
        JobControl launcher = connector.bootstrap.control();
        if (launcher == null) {
            throw new MpiException(
                    ErrorClass.UNSUPPORTED_OPERATION,
                    "only jmpiexec can start more ranks, and it has not started this job. Start a second job, and join the two"
                            + " with openPort, accept and connect");
        }
        var _ = comm.job().acquaintances().terms();
        Set<String> here = Set.copyOf(List.of("localhost", comm.hostName()));
        boolean goesElsewhere = programs.stream().anyMatch(program -> !here.containsAll(program.hosts()));
        Port opened = connector.openPort(connector.spansHosts || goesElsewhere);
        port = opened;
        String world =
                launcher.spawn(programs, opened.name(), System.getProperty("java.class.path", ""), inheritedSettings());
        return opened.accept(() -> {
            check.run();
            String cause = launcher.whySpawnFailed(world);
            if (cause != null) {
                throw new MpiException(ErrorClass.SPAWN, "the new ranks have not started: " + cause);
            }
        });
    }

    private Map<String, String> inheritedSettings() {
        Map<String, String> inherited = new TreeMap<>();
        for (Setting<?> setting : KnownSettings.all()) {
            String text = connector.settings.given(setting);
            if (text != null && !JoinSettings.ALL.contains(setting)) {
                inherited.put(setting.name(), NOT_INHERITED.contains(setting.name()) ? "" : text);
            }
        }
        return inherited;
    }

    /** New ranks that have not met their parent by now fail, and jmpiexec ends them. */
    @Override
    public void close() {
        if (port != null) {
            connector.closePort(port.name());
        }
    }
}
