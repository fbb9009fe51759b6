package io.jmpi.spi;

import io.jmpi.Comm;
import io.jmpi.Group;

/** The calls by which one communicator's ranks go on after a death. {@link Comm} describes them. */
public interface Recovery {
    void revoke();

    boolean isRevoked();

    Comm shrink();

    Group failed();

    void acknowledgeFailures();

    int agree(int bits);
}
