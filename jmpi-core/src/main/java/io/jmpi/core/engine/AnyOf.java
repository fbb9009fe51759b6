package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.Request;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Over as soon as one of several requests, active when this was made, is over. */
final class AnyOf extends Operation {
    final List<Operation> candidates = new ArrayList<>();

    @SuppressWarnings("ReferenceEquality")
    AnyOf(Context context, @Nullable Request[] requests) {
        super(context, "awaitAny");
        for (Request request : requests) {
            Operation each = request instanceof RequestView view ? view.operation : (Operation) request;
            if (each != null && each.isActive()) {
                if (each.context.engine != context.engine) {
                    throw exception(new Failure(ErrorClass.REQUEST, -1, "the requests belong to different ranks"));
                }
                candidates.add(each);
            }
        }
    }

    /** Its candidates have begun already. */
    @Override
    void begin() {}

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
    void addSleeper(Thread thread) {
        for (Operation each : candidates) {
            each.addSleeper(thread);
        }
    }

    @Override
    void removeSleeper(Thread thread) {
        for (Operation each : candidates) {
            each.removeSleeper(thread);
        }
    }
}
