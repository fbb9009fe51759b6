package io.jmpi.spi;

import io.jmpi.ParallelFile;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;

/** Makes parallel files over one communicator. */
public interface FileFactory {
    ParallelFile open(Path path, Set<? extends OpenOption> options, Map<String, String> info);
}
