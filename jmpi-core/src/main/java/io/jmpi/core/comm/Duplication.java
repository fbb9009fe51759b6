package io.jmpi.core.comm;

import io.jmpi.AttributeKey;
import io.jmpi.Comm;
import io.jmpi.Pending;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.operation.PendingValue;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One {@code dup}, of any kind of communicator. The duplicate is built by the first thread that asks for it. */
final class Duplication implements Supplier<Comm> {
    private final Communicator original;
    private final Communicator everyone;
    private final Map<String, String> info;
    private final Offers offers;
    private @Nullable Map<AttributeKey<?>, Object> attributes;
    private @Nullable Communicator duplicate;

    Duplication(Communicator original, Map<String, String> info) {
        original.check.open("dup");
        this.original = original;
        this.info = Map.copyOf(info);
        everyone = original.everyone();
        offers = new Offers(
                original.job(), everyone.membership().context(), 0, 0, !(original instanceof Intercommunicator));
    }

    // The callbacks come after this rank's offer, so that one that throws leaves no peer waiting.

    Comm run() {
        everyone.allgather(offers.own(), offers.all());
        attributes = original.labels().copyAttributes(original);
        return get();
    }

    Pending<Comm> start() {
        var allgather = (OperationRequest) everyone.nonblocking().allgather(offers.own(), offers.all());
        attributes = original.labels().copyAttributes(original);
        return new PendingValue<>(allgather, this);
    }

    @Override
    public synchronized Comm get() {
        if (duplicate == null) {
            offers.reclaimSheets();
            duplicate = original.duplicateOn(offers.join(offers.alike(0, everyone.size())));
            duplicate.labels().inherit(Objects.requireNonNull(attributes), info);
        }
        return duplicate;
    }
}
