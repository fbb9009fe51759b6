package io.jmpi.core.operation;

import io.jmpi.core.schedule.Call;
import io.jmpi.spi.BufView;

/** A blocking collective that works on shared memory itself. */
public interface DirectCollective {
    Context context();

    Call call();

    void perform(BufView<?> in, BufView<?> out);
}
