package io.jmpi.core.observe;

import io.jmpi.core.operation.Gateway;
import io.jmpi.spi.Providers;
import java.util.ServiceLoader;

/** The service through which the core finds the tracer. Only a rank that is traced looks for it. */
public interface TracerProvider {
    Tracer around(Gateway next, String folder);

    static TracerProvider required() {
        TracerProvider provider = Providers.find(
                TracerProvider.class,
                "io.jmpi.trace.FileTracerProvider",
                ServiceLoader.load(TracerProvider.class, TracerProvider.class.getClassLoader()));
        return Providers.require(provider, "jmpi.trace", "jmpi-trace");
    }
}
