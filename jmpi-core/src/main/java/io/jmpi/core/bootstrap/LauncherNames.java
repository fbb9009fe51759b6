package io.jmpi.core.bootstrap;

import io.jmpi.ErrorClass;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Leaves the files to jmpiexec, so that the ranks on all hosts see the same names. */
record LauncherNames(JobControl launcher, String folder) implements NameStore {
    @Override
    public void add(String name, String port) {
        launcher.call(ErrorClass.NAME, "publish", List.of(folder, name, port));
    }

    @Override
    public boolean remove(String name, @Nullable String port) {
        List<String> words = port == null ? List.of(folder, name) : List.of(folder, name, port);
        return !launcher.call(ErrorClass.NAME, "unpublish", words).isEmpty();
    }

    @Override
    public @Nullable String find(String name) {
        List<String> port = launcher.call(ErrorClass.NAME, "lookup", List.of(folder, name));
        return port.isEmpty() ? null : port.getFirst();
    }
}
