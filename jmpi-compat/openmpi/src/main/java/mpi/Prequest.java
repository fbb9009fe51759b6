package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.PersistentRequest;
import org.jspecify.annotations.Nullable;

/** A send or receive that is prepared once and started many times. */
public final class Prequest extends Request {
    private @Nullable PersistentRequest prepared;

    Prequest(PersistentRequest prepared, Errhandler handler) {
        super(null, handler);
        this.prepared = prepared;
    }

    /** Starts the operation. The last start must have been waited for. */
    public void start() throws MPIException {
        try {
            if (prepared == null) {
                throw new MpiException(ErrorClass.REQUEST, "the request has been freed");
            }
            prepared.start();
            active = prepared;
            seenOver = false;
        } catch (RuntimeException e) {
            throw Errors.fail(handler, e);
        }
    }

    /** Starts the requests in order. */
    public static void startAll(Prequest[] requests) throws MPIException {
        for (Prequest request : requests) {
            request.start();
        }
    }

    @Override
    public void free() throws MPIException {
        if (prepared != null && !(sends && active != null)) {
            prepared.close();
        }
        prepared = null;
        super.free();
    }

    boolean isFreed() {
        return prepared == null;
    }
}
