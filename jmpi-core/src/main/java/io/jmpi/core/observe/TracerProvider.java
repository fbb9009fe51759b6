package io.jmpi.core.observe;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.operation.Gateway;
import java.util.ServiceLoader;

/** The service through which the core finds the tracer. Only a rank that is traced looks for it. */
public interface TracerProvider {
    Tracer around(Gateway next, String folder);

    static TracerProvider required() {
        for (TracerProvider provider :
                ServiceLoader.load(TracerProvider.class, TracerProvider.class.getClassLoader())) {
            return provider;
        }
        throw new MpiException(
                ErrorClass.UNSUPPORTED_OPERATION,
                "jmpi.trace needs jmpi-trace, which is missing: depend on io.jmpi:jmpi");
    }
}
