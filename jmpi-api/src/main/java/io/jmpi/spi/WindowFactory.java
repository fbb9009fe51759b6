package io.jmpi.spi;

import io.jmpi.Buf;
import io.jmpi.Window;

/** Makes windows over one communicator. */
public interface WindowFactory {
    Window allocate(long bytes, int unit, boolean shared);

    Window create(Buf<?> memory, int unit);

    Window dynamic();
}
