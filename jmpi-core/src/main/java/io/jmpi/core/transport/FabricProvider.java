package io.jmpi.core.transport;

import io.jmpi.Rendezvous;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.GuestBootstrap;
import io.jmpi.core.bootstrap.JoinAddress;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import io.jmpi.spi.Providers;
import java.util.BitSet;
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
     * @param neighbours the ranks of this host. If those are all, the endpoint listens on loopback only
     */
    Transport open(Settings settings, Bootstrap bootstrap, long jobKey, BitSet neighbours);

    /** Waits until all ranks have come to the address. */
    GuestBootstrap join(JoinAddress address, Settings settings);

    /** The same, with the address from another engine. */
    GuestBootstrap join(int rank, Rendezvous rendezvous, Settings settings);

    /** Opens the endpoint towards other jobs. A process needs only one. */
    Bridge openBridge(Settings settings);

    /** Listens on loopback only, unless callers may come from {@code beyondHost} or an interface is named. */
    Port openPort(Settings settings, boolean beyondHost);

    /**
     * Waits until the port accepts this caller, for as long as the port lives. It defers interrupts.
     *
     * @param port a {@link Port#name}, with any blanks or NULs around it
     * @param check runs about every 50 ms, and throws to give up
     */
    PortLine callPort(String port, Settings settings, Runnable check);

    /** Loads the library and looks at this host, sending nothing. What is wrong is reported, not thrown. */
    Report inspect(Settings settings);

    /**
     * What the fabric offers on this host.
     *
     * @param whyUnavailable why the library cannot be used, with the cure; then the next two are empty
     * @param version the library's, such as {@code 1.17}
     * @param providers those that have what jmpi needs
     * @param choiceBetweenHosts what a job that spans hosts would use, such as {@code verbs;ofi_rxm on ib0 (10.1.0.4)},
     *     or {@code none}
     * @param problems sentences, each with its cure
     */
    record Report(
            @Nullable String whyUnavailable,
            String version,
            List<String> providers,
            String choiceBetweenHosts,
            List<String> rdmaDevices,
            List<String> problems) {}

    static FabricProvider required() {
        return Providers.require(installed(), "the job", "jmpi-fabric");
    }

    static @Nullable FabricProvider installed() {
        return Providers.find(
                FabricProvider.class,
                "io.jmpi.fabric.NetworkProvider",
                ServiceLoader.load(FabricProvider.class, FabricProvider.class.getClassLoader()));
    }
}
