package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.spi.BufView;

/** A communicator's checks of a buffer, for calls that live in other packages. */
public final class BufferCheck {
    private final Arguments check;

    public BufferCheck(Comm comm) {
        check = ((Communicator) comm).check;
    }

    /** A confined segment passes only if the calling thread will do all the copying. */
    public BufView<?> view(String operation, Buf<?> data, boolean written, boolean onCallingThread) {
        if (!onCallingThread) {
            return check.sharedView(operation, data, written);
        }
        BufView<?> view = written ? check.target(operation, data) : check.view(operation, data);
        check.isConfined(operation, view.base(), written);
        return view;
    }
}
