package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.Request;
import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Over as soon as one of several requests, active when this was made, is over. */
public final class AnyOf extends Operation {
    public final List<OperationRequest> candidates = new ArrayList<>();

    @SuppressWarnings("ReferenceEquality")
    AnyOf(Context context, @Nullable Request[] requests) {
        super(context, "awaitAny");
        for (Request request : requests) {
            OperationRequest each = request instanceof RequestView view ? view.request : (OperationRequest) request;
            if (each != null && each.isActive()) {
                if (each.context.engine != context.engine) {
                    throw exception(new Failure(ErrorClass.REQUEST, -1, "the requests belong to different ranks"));
                }
                candidates.add(each);
            }
        }
    }

    /** The operations of which any ends a wait for this one. */
    public static List<Operation> choicesOf(Operation awaited) {
        return awaited instanceof AnyOf any
                ? any.candidates.stream().map(OperationRequest::operation).toList()
                : List.of(awaited);
    }

    /** Its candidates have begun already. */
    @Override
    public void begin() {}

    @Override
    public boolean isOver() {
        for (int i = 0; i < candidates.size(); i++) {
            if (candidates.get(i).isOver()) {
                return true;
            }
        }
        return candidates.isEmpty();
    }

    @Override
    public void addCallback(Runnable action) {
        for (OperationRequest each : candidates) {
            each.operation().addCallback(action);
        }
    }

    @Override
    public void removeCallback(Runnable action) {
        for (OperationRequest each : candidates) {
            each.operation().removeCallback(action);
        }
    }
}
