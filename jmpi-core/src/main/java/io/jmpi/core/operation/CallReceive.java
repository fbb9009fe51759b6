package io.jmpi.core.operation;

import io.jmpi.core.protocol.Receive;
import io.jmpi.spi.Failure;
import org.jspecify.annotations.Nullable;

/** A receive that is part of a collective call. A message of another call, or of another type, fails the rank. */
final class CallReceive extends Receive {
    CallReceive(Context context, String name) {
        super(context, name);
    }

    @Override
    protected @Nullable Failure disagreement(long sentSignature, long sentBytes) {
        Context context = Context.of(this);
        return CallSignature.fits(sentSignature, signature(), sentBytes == 0)
                ? null
                : context.engine.failForMistake(CallSignature.misfit(context, signature(), source(), sentSignature));
    }

    /** Once it is over: its failure, if it has one or took less than it was due. */
    @Nullable
    Failure shortfall() {
        return failure() != null ? failure() : bytes() != length() ? otherCount() : null;
    }
}
