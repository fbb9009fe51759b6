package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Op;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Algorithm;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.tuning.Agreeing;
import io.jmpi.core.tuning.CallClass;
import io.jmpi.core.tuning.Tuner;
import io.jmpi.spi.BufView;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Chooses the plans of a communicator in a tuned job, and times its calls. For the thread that is in a collective. */
final class TunedPlans implements Agreeing {
    private final Tuner tuner;
    private final PlanCache usual;

    /** A tree between hosts: after a barrier with more messages, a slow link is still sending those when the timed call begins. */
    private final PlanCache barriers;

    private final Dispatcher dispatcher;
    private final Arguments check;

    /** By the operation and the size class. */
    private final Map<Collective, @Nullable Tuned[]> classes = new EnumMap<>(Collective.class);

    private @Nullable CallClass latest;

    /** @param plans of the algorithms in use */
    private record Tuned(CallClass calls, Map<Algorithm, PlanCache> plans) {}

    TunedPlans(Tuner tuner, PlanCache usual, boolean spansHosts, Dispatcher dispatcher, Arguments check) {
        this.tuner = tuner;
        this.usual = usual;
        barriers = spansHosts ? usual.preferring(Collective.BARRIER, new Algorithm("k-nomial", 0)) : usual;
        this.dispatcher = dispatcher;
        this.check = check;
    }

    /** Only blocking calls can be timed, and can wait for the other ranks. The others take what those have found. */
    PlanCache plansFor(Call call, boolean blocking) {
        @Nullable Tuned[] sizes = classes.computeIfAbsent(call.collective(), _ -> new Tuned[Long.SIZE + 1]);
        int sizeClass = CallClass.sizeClassOf(call);
        Tuned tuned = sizes[sizeClass];
        if (tuned == null) {
            tuned = new Tuned(new CallClass(tuner, usual.planner, this), new HashMap<>());
            sizes[sizeClass] = tuned;
        }
        latest = tuned.calls;
        Algorithm algorithm = blocking ? tuned.calls.prepare(call) : tuned.calls.winner();
        if (algorithm == null) {
            return usual;
        } else if (!tuned.calls.isRacing() && tuned.plans.size() > 1) {
            tuned.plans.keySet().retainAll(Set.of(algorithm)); // the losers' plans hold scratch memory
        }
        return tuned.plans.computeIfAbsent(algorithm, each -> usual.preferring(call.collective(), each));
    }

    /** The blocking call for which plans were last chosen has taken place, whether or not it failed. */
    void count(long nanos) {
        Objects.requireNonNull(latest).count(nanos);
    }

    @Override
    public void barrier() {
        CallTerms terms = CallTerms.kindOnly(Mode.BLOCKING, Collective.BARRIER.label());
        PlanCache.Plan plan = barriers.get(Collective.BARRIER, 0, 0, false, null, null, null);
        dispatcher.issue(terms, plan, Collectives.NONE, Collectives.NONE, null);
    }

    @Override
    public void maximize(long[] values) {
        String name = Collective.ALLREDUCE.label();
        BufView<?> view = check.view(name, Buf.of(values));
        Reduction maximum = check.reduction(name, Op.MAX, view);
        CallTerms terms = new CallTerms(
                Mode.BLOCKING, name, 0, Op.MAX, view.type(), view.bytes(), null, view.type(), view.bytes(), null);
        PlanCache.Plan plan = usual.get(Collective.ALLREDUCE, 0, values.length, true, maximum, null, null);
        dispatcher.issue(terms, plan, view, view, maximum);
    }
}
