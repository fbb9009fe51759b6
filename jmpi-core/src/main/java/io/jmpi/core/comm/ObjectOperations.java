package io.jmpi.core.comm;

import io.jmpi.Codec;
import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.Pending;
import io.jmpi.Phase;
import io.jmpi.core.codec.Encoded;
import io.jmpi.core.codec.IncomingObject;
import io.jmpi.core.codec.ObjectCaller;
import io.jmpi.core.codec.ObjectCollective;
import io.jmpi.core.operation.BackgroundWork;
import io.jmpi.core.operation.ObjectMessages;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.progress.Engine;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks and starts the calls that carry objects, for both their blocking and their non-blocking forms. */
record ObjectOperations(Communicator comm) {
    <T extends @Nullable Object> OperationRequest startSend(T value, int dest, int tag, Codec<T> codec) {
        ObjectCaller caller = caller("sendObject", codec);
        comm.check.destination(caller.name(), dest, tag);
        return Encoded.of(caller, Encoded.UNMARKED, value, codec).startSend(caller, dest, tag, ObjectMessages.NO_CALL);
    }

    <T extends @Nullable Object> T receive(int source, int tag, Codec<T> codec) {
        Engine engine = comm.membership().context().engine;
        try {
            return startReceive(source, tag, codec).finish();
        } catch (Error e) {
            engine.health.fatal = e; // the receive may still be posted
            throw e;
        }
    }

    <T extends @Nullable Object> IncomingObject<T> startReceive(int source, int tag, Codec<T> codec) {
        ObjectCaller caller = caller("recvObject", codec);
        comm.check.source(caller.name(), source, tag);
        Encoded bytes = new Encoded();
        return new IncomingObject<>(
                caller, bytes, bytes.startReceive(caller, source, tag, ObjectMessages.NO_CALL), codec);
    }

    /** A blocking collective. */
    <T extends @Nullable Object, R extends @Nullable Object> R run(
            String name, Codec<T> codec, Function<ObjectCollective<T>, Supplier<R>> form) {
        try (Phase _ = comm.asOneCall(name)) {
            return collective(name, codec, call -> form.apply(call).get());
        }
    }

    <T extends @Nullable Object, R extends @Nullable Object> Pending<R> start(
            String name, Codec<T> codec, Function<ObjectCollective<T>, Supplier<R>> form) {
        return collective(name, codec, call -> {
            Supplier<R> rest = form.apply(call);
            return BackgroundWork.onVirtualThread(comm.calls.context, name, () -> {
                try (Phase _ = comm.asOneCall(name.concat(", in the background"))) {
                    return rest.get();
                }
            });
        });
    }

    private <T extends @Nullable Object, R extends @Nullable Object> R collective(
            String name, Codec<T> codec, Function<ObjectCollective<T>, R> work) {
        comm.check.open(name);
        if (comm instanceof Intercomm) {
            throw comm.check.error(
                    ErrorClass.COMM, name, "it is not offered on an intercommunicator; merge the groups first");
        }
        Dispatcher dispatcher = comm.calls.dispatcher;
        return dispatcher.exclusively(name, log -> {
            dispatcher.agreeOnKind(name);
            return work.apply(new ObjectCollective<>(caller(name, codec), codec, log));
        });
    }

    private ObjectCaller caller(String name, Codec<?> codec) {
        ObjectCaller caller = new ObjectCaller(comm.membership().context(), name);
        caller.require("codec", codec);
        return caller;
    }
}
