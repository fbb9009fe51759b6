package io.jmpi.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.core.observe.TracerProvider;
import io.jmpi.core.profile.ProfileProvider;
import io.jmpi.core.schedule.PlannerProvider;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.transport.FabricProvider;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Test;

/** The class path finds a provider by its name, but a shaded jar on the module path needs the service's file. */
class ProvidersTest {
    @Test
    void theServiceFilesNameTheSameClasses() {
        assertDeclared(PlannerProvider.class, PlannerProvider.installed());
        assertDeclared(FabricProvider.class, FabricProvider.required());
        assertDeclared(TracerProvider.class, TracerProvider.required());
        assertDeclared(ProfileProvider.class, ProfileProvider.required(CoreSettings.TUNE));
    }

    private static <T> void assertDeclared(Class<T> service, T found) {
        assertEquals(
                found.getClass(),
                ServiceLoader.load(service).findFirst().orElseThrow().getClass());
    }
}
