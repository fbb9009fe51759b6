package io.jmpi.core.file;

import io.jmpi.Request;
import io.jmpi.Status;
import java.util.function.Supplier;

/** The non-blocking face of a file. */
final class BackgroundCalls extends FileCalls<Request> {
    BackgroundCalls(FileState file) {
        super(file, false);
    }

    @Override
    Request run(Access access, boolean collective, Supplier<Status> work) {
        Lane lane = collective ? file.collectives : file.independents;
        return lane.start(access.operation(), access.writes(), work);
    }
}
