package io.jmpi.fabric;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.core.transport.Transport;
import java.util.List;

/** The service that opens the libfabric transport. */
public final class LibfabricProvider implements FabricProvider {
    /** For the service loader. */
    public LibfabricProvider() {}

    @Override
    public List<Setting<?>> settings() {
        return FabricSettings.ALL;
    }

    @Override
    public Transport open(Settings settings, Bootstrap bootstrap, long jobKey, boolean oneHost) {
        return FabricTransport.open(settings, bootstrap, jobKey, oneHost);
    }

    @Override
    public Report inspect(Settings settings) {
        return Inspection.run(settings);
    }
}
