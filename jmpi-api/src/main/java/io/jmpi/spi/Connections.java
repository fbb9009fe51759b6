package io.jmpi.spi;

import io.jmpi.Comm;
import io.jmpi.Group;
import io.jmpi.Intercomm;
import io.jmpi.Spawn;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The calls that join processes which share no communicator. {@link Comm} describes them. */
public interface Connections {
    Comm fromGroup(Group group, String tag);

    Intercomm fromGroups(Group local, int leader, Group remote, int remoteLeader, String tag);

    Intercomm spawn(int root, List<Spawn> programs);

    Optional<Intercomm> parent();

    String openPort();

    void closePort(String port);

    Intercomm accept(@Nullable String port, int root);

    Intercomm connect(@Nullable String port, int root);

    void publish(String name, String port);

    void unpublish(String name);

    Optional<String> lookup(String name);
}
