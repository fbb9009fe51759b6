package io.jmpi.core.comm;

import static io.jmpi.core.schedule.Collective.ALLREDUCE;
import static io.jmpi.core.schedule.Collective.REDUCE;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.jmpi.core.schedule.BoardShape;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.schedule.Schedule;
import java.lang.reflect.Proxy;
import java.util.List;
import org.junit.jupiter.api.Test;

class BlueprintsTest {
    private final Blueprints blueprints = new Blueprints();
    private final Planner planner = newPlanner();

    /** It answers each call with a new schedule. */
    @SuppressWarnings("ReferenceEquality") // its equals
    private static Planner newPlanner() {
        return (Planner) Proxy.newProxyInstance(
                Planner.class.getClassLoader(),
                new Class<?>[] {Planner.class},
                (self, method, arguments) ->
                        method.getName().equals("plan") ? new Schedule.Builder().build("empty") : self == arguments[0]);
    }

    private static Hosts hosts(int... labels) {
        return new Hosts(labels, false);
    }

    private static BoardShape shape(int postBytes, int cache, int node) {
        return new BoardShape(postBytes, new int[] {0, cache}, new int[] {0, node});
    }

    private static Call usual() {
        return new Call(REDUCE, 0, hosts(0, 0, 1), 0, 5, 8, false, true, true, null, null, shape(2048, 0, 0));
    }

    private Schedule scheduleOf(Call call) {
        return blueprints.of(planner, call, 0, null).schedule();
    }

    @Test
    void aCommunicatorThatIsLaidOutAlikePlansNothing() {
        assertSame(scheduleOf(usual()), scheduleOf(usual()));
    }

    @Test
    void anyDifferenceGetsAScheduleOfItsOwn() {
        Hosts hosts = usual().hosts();
        BoardShape shape = usual().board();
        Hosts crowded = new Hosts(new int[] {0, 0, 1}, true);
        for (Call other : List.of(
                new Call(ALLREDUCE, 0, hosts, 0, 5, 8, false, true, true, null, null, shape),
                new Call(REDUCE, 1, hosts, 0, 5, 8, false, true, true, null, null, shape),
                new Call(REDUCE, 0, hosts(0, 1, 0), 0, 5, 8, false, true, true, null, null, shape),
                new Call(REDUCE, 0, crowded, 0, 5, 8, false, true, true, null, null, shape),
                new Call(REDUCE, 0, hosts, 1, 5, 8, false, true, true, null, null, shape),
                new Call(REDUCE, 0, hosts, 0, 6, 8, false, true, true, null, null, shape),
                new Call(REDUCE, 0, hosts, 0, 5, 4, false, true, true, null, null, shape),
                new Call(REDUCE, 0, hosts, 0, 5, 8, true, true, true, null, null, shape),
                new Call(REDUCE, 0, hosts, 0, 5, 8, false, false, true, null, null, shape),
                new Call(REDUCE, 0, hosts, 0, 5, 8, false, true, false, null, null, shape),
                usual().on(null),
                usual().on(shape(4096, 0, 0)),
                usual().on(shape(2048, 1, 0)),
                usual().on(shape(2048, 0, 1)))) {
            assertNotSame(scheduleOf(usual()), scheduleOf(other), other::toString);
            assertFalse(Blueprints.areAlike(usual(), other), other::toString); // even if their hashes collide
        }
        assertNotSame(
                scheduleOf(usual()),
                blueprints.of(newPlanner(), usual(), 0, null).schedule());
    }
}
