package io.jmpi.collectives;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.collectives.moving.MovingAlgorithms;
import io.jmpi.collectives.reducing.ReducingAlgorithms;
import io.jmpi.collectives.shared.SharedAlgorithm;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Schedule;
import java.util.ArrayList;
import java.util.List;

/**
 * Every algorithm, by operation and name. An algorithm's class is loaded only when it plans.
 *
 * <p>Each algorithm states its cost for p ranks on h hosts and n bytes (in one block, where there are blocks): α is the
 * time to start a message, β to move a byte and γ to combine one, and lg is the base-2 logarithm, rounded up.
 */
public final class Catalogue {
    private Catalogue() {}

    public static List<String> names(Collective collective) {
        List<String> moving = MovingAlgorithms.names(collective);
        List<String> names = new ArrayList<>(moving.isEmpty() ? ReducingAlgorithms.names(collective) : moving);
        names.add(SharedAlgorithm.NAME);
        return names;
    }

    /** Whether the algorithm refuses an operator that is not commutative. No algorithm refuses anything else. */
    public static boolean needsCommutative(Collective collective, String name) {
        return collective == Collective.REDUCE_SCATTER && name.equals("circulant");
    }

    /** Plans with that algorithm, or throws {@link MpiException}. Only {@code shared} gives way, where no board can serve the call. */
    public static Schedule plan(String name, Call call, Tuning tuning) {
        Collective collective = call.collective();
        if (name.equals(SharedAlgorithm.NAME)) {
            return SharedAlgorithm.serves(call)
                    ? SharedAlgorithm.plan(call, tuning)
                    : plan(Selection.choose(call), call, tuning);
        }
        if (MovingAlgorithms.names(collective).contains(name)) {
            return MovingAlgorithms.plan(name, call, tuning);
        }
        if (ReducingAlgorithms.names(collective).contains(name)) {
            return ReducingAlgorithms.plan(name, call, tuning);
        }
        throw new MpiException(
                ErrorClass.ARG,
                collective.label() + " has no algorithm \"" + name + "\"; it has "
                        + String.join(", ", names(collective)));
    }
}
