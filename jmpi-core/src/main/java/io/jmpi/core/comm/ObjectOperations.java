package io.jmpi.core.comm;

import io.jmpi.Codec;
import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.core.codec.Caller;
import io.jmpi.core.codec.Encoded;
import io.jmpi.core.codec.IncomingObject;
import io.jmpi.core.codec.ObjectCollective;
import io.jmpi.core.engine.ByteMessages;
import io.jmpi.core.engine.Operation;
import org.jspecify.annotations.Nullable;

/** Checks and starts the calls that carry objects, for both their blocking and their non-blocking forms. */
record ObjectOperations(Communicator comm) {
    <T extends @Nullable Object> void send(T value, int dest, int tag, Codec<T> codec) {
        ByteMessages.finish(startSend(value, dest, tag, codec));
    }

    <T extends @Nullable Object> Operation startSend(T value, int dest, int tag, Codec<T> codec) {
        Caller caller = caller("sendObject", codec);
        comm.check.destination(caller.name(), dest, tag);
        return Encoded.of(caller, Encoded.UNMARKED, value, codec).startSend(caller, dest, tag, false);
    }

    <T extends @Nullable Object> IncomingObject<T> startReceive(int source, int tag, Codec<T> codec) {
        Caller caller = caller("recvObject", codec);
        comm.check.source(caller.name(), source, tag);
        Encoded bytes = new Encoded();
        return new IncomingObject<>(caller, bytes, bytes.startReceive(caller, source, tag, false), codec);
    }

    /** Blocking calls take a tag of their own too, so both forms run the same code. */
    <T extends @Nullable Object> ObjectCollective<T> collective(String name, Codec<T> codec) {
        comm.check.open(name);
        if (comm instanceof Intercomm) {
            throw comm.check.error(
                    ErrorClass.COMM, name, "it is not offered on an intercommunicator; merge the groups first");
        }
        CallChecks checks = comm.collectives.dispatcher.checks;
        if (checks != null) {
            checks.kindOnly(name);
        }
        return new ObjectCollective<>(
                caller(name, codec), codec, () -> comm.collectives.dispatcher.nextTag(Mode.NONBLOCKING));
    }

    private Caller caller(String name, Codec<?> codec) {
        Caller caller = new Caller(comm.membership().context(), name);
        caller.require("codec", codec);
        return caller;
    }
}
