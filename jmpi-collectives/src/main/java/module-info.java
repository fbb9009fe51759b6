import org.jspecify.annotations.NullMarked;

/** Collective algorithms and the rules that choose among them. It exports nothing to programs. */
@NullMarked
@SuppressWarnings("module") // io.jmpi.tune is built later
module io.jmpi.collectives {
    requires static org.jspecify;
    requires com.google.gson;
    requires io.jmpi.core;
    requires io.jmpi.text;

    exports io.jmpi.collectives to
            io.jmpi.tune;
    exports io.jmpi.collectives.timetable to
            io.jmpi.tune;

    provides io.jmpi.core.schedule.PlannerProvider with
            io.jmpi.collectives.StandardPlannerProvider;
}
