package io.jmpi.core.observe;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.operation.Gateway;
import java.util.ServiceLoader;

/** The service through which the core finds the tracer. Only a rank that is traced looks for it. */
public interface TracerProvider {
    Tracer around(Gateway next, String folder);

    static TracerProvider required() {
        String cure = "jmpi.trace needs jmpi-trace, which is missing: depend on io.jmpi:jmpi";
        return ServiceLoader.load(TracerProvider.class, TracerProvider.class.getClassLoader())
                .findFirst()
                .orElseThrow(() -> new MpiException(ErrorClass.UNSUPPORTED_OPERATION, cure));
    }
}
