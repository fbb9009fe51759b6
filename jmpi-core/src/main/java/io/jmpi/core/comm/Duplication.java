package io.jmpi.core.comm;

import io.jmpi.AttributeKey;
import io.jmpi.Comm;
import io.jmpi.Pending;
import io.jmpi.Phase;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.operation.PendingValue;
import io.jmpi.core.protocol.Operation;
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

    /** Under the monitor of the offers. It is made even if nobody asks for the duplicate, since its board gives the sheet back. */
    private @Nullable Membership membership;

    Duplication(Communicator original, Map<String, String> info) {
        original.check.open("dup");
        this.original = original;
        this.info = Map.copyOf(info);
        everyone = original.everyone();
        offers = new Offers(
                original.job(),
                everyone.membership().context(),
                0,
                0,
                original instanceof Intercommunicator ? Offers.Wish.NO_SHEET : Offers.Wish.WIDE_SHEET);
    }

    // The callbacks come after this rank's offer, so that one that throws leaves no peer waiting.

    Comm run() {
        try (Phase _ = original.asOneCall("dup")) {
            everyone.allgather(offers.own(), offers.all());
            var _ = membership();
            attributes = original.labels().copyAttributes(original);
            return get();
        }
    }

    Pending<Comm> start() {
        try (Phase _ = original.asOneCall("idup")) {
            Operation exchange = everyone.calls.allgather(Mode.NONBLOCKING, offers.own(), offers.all());
            exchange.addCallback(() -> {
                if (exchange.failure() == null) {
                    var _ = membership();
                }
            });
            OperationRequest allgather = everyone.membership().context().handOut(exchange);
            attributes = original.labels().copyAttributes(original);
            return new PendingValue<>(allgather, this);
        }
    }

    private Membership membership() {
        synchronized (offers) {
            if (membership == null) {
                membership = offers.join(offers.alike(0, everyone.size()));
            }
            return membership;
        }
    }

    @Override
    public synchronized Comm get() {
        if (duplicate == null) {
            duplicate = original.duplicateOn(membership());
            duplicate.labels().inherit(Objects.requireNonNull(attributes), info);
        }
        return duplicate;
    }
}
