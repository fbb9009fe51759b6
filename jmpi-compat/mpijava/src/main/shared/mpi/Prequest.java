package mpi;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An operation that is described once and started many times. */
public class Prequest extends Request {
    private @Nullable Supplier<Transfer> starter;

    Prequest(Supplier<Transfer> starter) {
        super(null);
        this.starter = starter;
    }

    /** Starts the operation on the buffer's present contents. The last start must have completed. */
    public void Start() throws MPIException {
        if (starter == null) {
            throw Errors.of("the request has been freed");
        }
        if (Test() == null) {
            throw Errors.of("the request is still active");
        }
        transfer = starter.get();
    }

    /** Starts the requests in order. */
    public static void Startall(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.Start();
        }
    }

    /** Whether the request has been freed. */
    @Override
    public boolean Is_null() throws MPIException {
        return starter == null;
    }

    @Override
    public void Free() throws MPIException {
        starter = null;
        super.Free();
    }
}
