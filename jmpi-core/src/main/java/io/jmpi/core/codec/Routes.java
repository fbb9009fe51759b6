package io.jmpi.core.codec;

import io.jmpi.MpiException;
import io.jmpi.core.operation.OperationRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The paths that the parcels of one collective take. Every rank walks them to the end, whatever has failed. */
final class Routes {
    private final ObjectCaller caller;
    private final int tag;
    private final long signature;
    private final int rank;
    private final int size;
    private final List<OperationRequest> sends = new ArrayList<>();

    /** The tag is this call's alone. */
    Routes(ObjectCaller caller, int tag, long signature) {
        this.signature = signature;
        this.caller = caller;
        this.tag = tag;
        rank = caller.context().rank();
        size = caller.context().size();
    }

    /** Starts a send, which {@link #finishSends} waits for. */
    void send(ObjectParcel parcel, int dest) {
        sends.add(parcel.bytes().startSend(caller, dest, tag, signature));
    }

    void finishSends() {
        MpiException first = null;
        for (OperationRequest send : sends) {
            try {
                send.finish();
            } catch (MpiException e) {
                first = first == null ? e : first;
            }
        }
        sends.clear();
        if (first != null) {
            throw first;
        }
    }

    /** Starts a receive, which the result waits for. */
    private Supplier<ObjectParcel> expect(int source) {
        Encoded bytes = new Encoded();
        OperationRequest receive = bytes.startReceive(caller, source, tag, signature);
        return () -> ObjectParcel.attempt(caller, () -> {
            receive.finish();
            bytes.requireWhole(caller);
            return new ObjectParcel(bytes, null);
        });
    }

    ObjectParcel receive(int source) {
        return expect(source).get();
    }

    /** Sends element i to rank i, each rank starting with its neighbour so that no rank is everyone's first. */
    void sendToEach(List<ObjectParcel> parcels) {
        for (int step = 1; step < size; step++) {
            int dest = (rank + step) % size;
            send(parcels.get(dest), dest);
        }
    }

    List<ObjectParcel> receiveFromEach(ObjectParcel own) {
        List<Supplier<ObjectParcel>> expected = new ArrayList<>(size);
        for (int source = 0; source < size; source++) {
            expected.add(source == rank ? () -> own : expect(source));
        }
        List<ObjectParcel> parcels = new ArrayList<>(size);
        for (Supplier<ObjectParcel> each : expected) {
            parcels.add(each.get());
        }
        return parcels;
    }

    /** Down a binomial tree. {@code own} is null except at the root. */
    ObjectParcel spread(@Nullable ObjectParcel own, int root) {
        int place = Math.floorMod(rank - root, size);
        int span = Integer.lowestOneBit(place);
        ObjectParcel parcel = own != null ? own : receive((place - span + root) % size);
        for (int step = own != null ? Integer.highestOneBit(size) : span / 2; step > 0; step /= 2) {
            if (place + step < size) {
                send(parcel, (rank + step) % size);
            }
        }
        return parcel;
    }

    /** Up a binomial tree to rank 0, lower ranks on the left. Returns what this rank's subtree comes to. */
    ObjectParcel fold(ObjectParcel own, BinaryOperator<ObjectParcel> combine) {
        ObjectParcel sum = own;
        for (int step = 1; step < size; step *= 2) {
            if ((rank & step) != 0) {
                send(sum, rank - step);
                break;
            }
            if (rank + step < size) {
                sum = combine.apply(sum, receive(rank + step));
            }
        }
        return sum;
    }
}
