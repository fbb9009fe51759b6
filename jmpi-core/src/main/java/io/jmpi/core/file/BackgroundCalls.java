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
    Request independent(Access access, Supplier<Status> work) {
        return file.independents.start(access, work);
    }

    @Override
    Request collective(Access access, Supplier<Status> work) {
        return file.collectives.start(access, work);
    }
}
