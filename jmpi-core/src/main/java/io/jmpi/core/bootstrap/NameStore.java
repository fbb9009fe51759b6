package io.jmpi.core.bootstrap;

import org.jspecify.annotations.Nullable;

/** One job's view of the published names in one folder. Failures are {@link io.jmpi.MpiException}s of the class NAME. */
public interface NameStore {
    void add(String name, String port);

    /** Whether the job had published the name, and with this port if one is given. */
    boolean remove(String name, @Nullable String port);

    @Nullable
    String find(String name);
}
