package io.jmpi.core.comm;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;

/** The name of this machine. */
final class HostName {
    private HostName() {}

    /** Asks the kernel where it can, since {@link InetAddress} goes on to resolve the name, which may be slow or fail. */
    static String read() {
        Path kernel = Path.of("/proc/sys/kernel/hostname");
        try {
            return Files.isReadable(kernel)
                    ? Files.readString(kernel).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException e) {
            throw new MpiException(ErrorClass.OTHER, "the host's name is unknown: " + e.getMessage(), e);
        }
    }
}
