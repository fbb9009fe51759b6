package io.jmpi.core.transport;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/** The service through which the core reaches other hosts. Making one, or listing its settings, loads no library. */
public interface FabricProvider {
    List<Setting<?>> settings();

    /**
     * Opens this rank's endpoint and puts its address. All ranks call this, and then fence; a peer's address is read on
     * first use.
     *
     * @param jobKey random and the same on all ranks; frames without it are dropped
     * @param oneHost whether all ranks are on this host, so that the endpoint should listen on loopback only
     */
    Transport open(Settings settings, Bootstrap bootstrap, long jobKey, boolean oneHost);

    static @Nullable FabricProvider installed() {
        for (FabricProvider provider :
                ServiceLoader.load(FabricProvider.class, FabricProvider.class.getClassLoader())) {
            return provider;
        }
        return null;
    }
}
