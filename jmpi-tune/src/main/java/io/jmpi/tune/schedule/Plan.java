package io.jmpi.tune.schedule;

import java.util.List;

/**
 * A valid schedule, and how short one could be at best.
 *
 * @param binding the name of the largest lower bound
 */
public record Plan(ScheduleProblem problem, List<List<Transfer>> steps, int lowerBound, String binding) {
    /** Throws {@link IllegalStateException} if the steps break the model or the bound: that is a fault in jmpi. */
    public Plan {
        ScheduleChecker.fault(problem, steps).ifPresent(fault -> {
            throw new IllegalStateException("the schedule breaks the model: " + fault);
        });
        if (steps.size() < lowerBound) {
            throw new IllegalStateException(
                    "a schedule of " + steps.size() + " steps refutes the bound " + lowerBound + " (" + binding + ")");
        }
    }
}
