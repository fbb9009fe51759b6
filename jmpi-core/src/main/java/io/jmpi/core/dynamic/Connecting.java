package io.jmpi.core.dynamic;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.Intercomm;
import io.jmpi.MpiException;
import io.jmpi.Spawn;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.comm.FromGroups;
import io.jmpi.core.comm.Meeting;
import io.jmpi.core.operation.Context;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.core.transport.PortLine;
import io.jmpi.spi.Connections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One communicator's calls for meeting other groups. */
record Connecting(Connector connector, Communicator comm) implements Connections {
    @Override
    public Comm fromGroup(Group group, String tag) {
        return new FromGroups(comm).intracomm(group, tag);
    }

    @Override
    public Intercomm fromGroups(Group local, int leader, Group remote, int remoteLeader, String tag) {
        return new FromGroups(comm).intercomm(local, leader, remote, remoteLeader, tag);
    }

    @Override
    public Intercomm accept(@Nullable String port, int root) {
        return meet("accept", root, check -> connector.port(port).accept(check));
    }

    @Override
    public Intercomm connect(@Nullable String port, int root) {
        return meet("connect", root, check -> {
            if (port == null) {
                throw new MpiException(ErrorClass.PORT, "the root's port is null");
            }
            return FabricProvider.required().callPort(port, connector.settings, check);
        });
    }

    @Override
    public Intercomm spawn(int root, List<Spawn> programs) {
        try (Spawning spawning = new Spawning(connector, comm, programs)) {
            return meet("spawn", root, spawning::start);
        }
    }

    private Intercomm meet(String name, int root, Function<Runnable, PortLine> opener) {
        try (LeaderLine line = new LeaderLine(comm.membership().context(), name, opener)) {
            return new Meeting(comm, name, root, line).hold();
        }
    }

    @Override
    public Optional<Intercomm> parent() {
        Context context = comm.membership().context();
        return Optional.ofNullable(context.equals(context.home.world) ? connector.parent() : null);
    }

    @Override
    public String openPort() {
        return connector.openPort(connector.spansHosts).name();
    }

    @Override
    public void closePort(String port) {
        connector.closePort(port);
    }

    @Override
    public void publish(String name, String port) {
        connector.names().publish(name, port);
    }

    @Override
    public void unpublish(String name) {
        connector.names().unpublish(name);
    }

    @Override
    public Optional<String> lookup(String name) {
        return connector.names().lookup(name);
    }
}
