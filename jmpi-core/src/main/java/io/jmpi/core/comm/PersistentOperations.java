package io.jmpi.core.comm;

import io.jmpi.PersistentRequest;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.operation.Restartable;
import io.jmpi.core.protocol.Operation;

/** Keeps each operation, to be started later. */
final class PersistentOperations extends Deferred<PersistentRequest> {
    PersistentOperations(Communicator comm) {
        super(comm, Mode.PERSISTENT);
    }

    @Override
    PersistentRequest issue(Operation prepared) {
        return new Restartable(
                prepared instanceof Execution call && call.wantsBoard ? PersistentCollective.of(comm, call) : prepared,
                true);
    }
}
