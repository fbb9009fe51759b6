package io.jmpi.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.core.observe.TracerProvider;
import io.jmpi.core.profile.ProfileProvider;
import io.jmpi.core.schedule.PlannerProvider;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.spi.LocalReducer;
import io.jmpi.spi.MpiProvider;
import java.util.ServiceLoader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The class path finds a provider by its name, but a shaded jar on the module path needs the service's file. */
class ServiceFilesTest {
    @ParameterizedTest
    @ValueSource(
            classes = {
                MpiProvider.class,
                LocalReducer.class,
                PlannerProvider.class,
                FabricProvider.class,
                TracerProvider.class,
                ProfileProvider.class
            })
    void aServiceFileNamesOneProvider(Class<?> service) {
        assertEquals(1, ServiceLoader.load(service).stream().count());
    }
}
