package io.jmpi.core.comm;

import io.jmpi.PersistentRequest;
import io.jmpi.core.engine.Operation;
import io.jmpi.core.engine.Restartable;

/** Keeps each operation, to be started later. */
final class PersistentOperations extends Deferred<PersistentRequest> {
    PersistentOperations(Communicator comm) {
        super(comm, Mode.PERSISTENT);
    }

    @Override
    PersistentRequest issue(Operation prepared) {
        return new Restartable(prepared.handOut());
    }
}
