package io.jmpi.trace;

import io.jmpi.core.observe.Tracer;
import io.jmpi.core.observe.TracerProvider;
import io.jmpi.core.operation.Gateway;

/** Supplies the tracer that writes {@link TraceFormat}. */
public final class FileTracerProvider implements TracerProvider {
    /** Called by reflection. */
    public FileTracerProvider() {}

    @Override
    public Tracer around(Gateway next, String folder) {
        return new Tracing(next, folder);
    }
}
