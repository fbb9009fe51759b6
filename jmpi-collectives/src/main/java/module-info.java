import org.jspecify.annotations.NullMarked;

/** Collective algorithms and the rules that choose among them. It exports nothing. */
@NullMarked
module io.jmpi.collectives {
    requires static org.jspecify;
    requires io.jmpi.core;

    provides io.jmpi.core.schedule.PlannerProvider with
            io.jmpi.collectives.StandardPlannerProvider;
}
