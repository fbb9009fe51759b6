package io.jmpi.fabric;

import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;

/** Whether a rank's network is libfabric's. Otherwise it is jmpi's own TCP, and libfabric is never loaded. */
enum LibfabricUse {
    NEVER,
    /** If the provider of an RDMA device works. */
    FOR_RDMA,
    ALWAYS;

    static LibfabricUse of(Settings settings) {
        String transport = settings.get(CoreSettings.TRANSPORT);
        String provider = settings.get(FabricSettings.PROVIDER);
        if (transport.equals("fabric")) {
            return ALWAYS;
        } else if (transport.equals("tcp") || provider.equalsIgnoreCase("none")) {
            return NEVER;
        } else if (!provider.equalsIgnoreCase("auto")) {
            return ALWAYS;
        }
        return Adapters.exist(KernelFiles.HOST) ? FOR_RDMA : NEVER;
    }
}
