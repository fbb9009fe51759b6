package io.jmpi.tune.search;

import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.Species.Goal;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.function.Supplier;

/**
 * Steady-state evolution in rounds. Every choice is made on the caller's thread in the members' order; the workers only
 * build and repair candidates, each with a random generator of its own. So timing cannot change the outcome.
 */
final class Population<C extends Candidate> {
    /** Rounds without progress that the least fit member survives. */
    private static final int PATIENCE = 3;

    private final Species<C> species;
    private final SplittableRandom random;
    private final ForkJoinPool workers;
    private final List<Member> members = new ArrayList<>();
    private Goal goal;
    private int created;

    private final class Member {
        final C candidate;
        int fewestFaults = Integer.MAX_VALUE;
        int age;
        int ageAtProgress;

        Member(C candidate) {
            this.candidate = candidate;
        }

        Member repair() {
            candidate.repair();
            age++;
            if (candidate.faults() < fewestFaults) {
                fewestFaults = candidate.faults();
                ageAtProgress = age;
            }
            return this;
        }
    }

    Population(Species<C> species, int lowerBound, long seed, ForkJoinPool workers) {
        this.species = species;
        this.workers = workers;
        random = new SplittableRandom(seed);
        goal = new Goal(Math.max(1, lowerBound), withoutEmptySteps(species.first()));
    }

    List<List<Transfer>> best() {
        return goal.best();
    }

    /** Whether the problem is too large for even one candidate. */
    boolean isEmpty() {
        return species.population() == 0;
    }

    /** One iteration: replaces the members that are overtaken or stuck, then repairs all. */
    void advance() {
        List<Supplier<Member>> successors = new ArrayList<>();
        for (int place = 0; place < species.population(); place++) {
            successors.add(place < members.size() ? successor(members.get(place)) : newcomer());
        }
        // Children read their parents, so all are built before any member changes.
        List<Member> next = inParallel(successors);
        members.clear();
        members.addAll(inParallel(
                next.stream().<Supplier<Member>>map(member -> member::repair).toList()));
        for (Member member : members) {
            if (member.fewestFaults == 0 && !overtaken(member)) {
                goal = new Goal(goal.lowerBound(), withoutEmptySteps(member.candidate.schedule()));
            }
        }
    }

    private Supplier<Member> successor(Member member) {
        if (member.fewestFaults == 0) {
            return child(member, select());
        }
        if (!overtaken(member) && !stuck(member)) {
            return () -> member;
        }
        return random.nextBoolean() ? newcomer() : child(select(), select());
    }

    private boolean overtaken(Member member) {
        return member.candidate.steps() > goal.mostSteps();
    }

    /** A member gets more time the longer it has kept improving, and the more of the others it beats. */
    private boolean stuck(Member member) {
        long beaten = members.stream()
                .filter(other -> other.fewestFaults > member.fewestFaults)
                .count();
        return member.age - member.ageAtProgress > PATIENCE + member.ageAtProgress + beaten * beaten;
    }

    /** A tournament of two. */
    private Member select() {
        Member one = members.get(random.nextInt(members.size()));
        Member other = members.get(random.nextInt(members.size()));
        return one.fewestFaults <= other.fewestFaults ? one : other;
    }

    private Supplier<Member> newcomer() {
        SplittableRandom own = random.split();
        int serial = created++;
        return () -> new Member(species.create(goal, serial, own));
    }

    private Supplier<Member> child(Member parent, Member mate) {
        SplittableRandom own = random.split();
        return () -> new Member(species.breed(goal, parent.candidate, mate.candidate, own));
    }

    private List<Member> inParallel(List<Supplier<Member>> jobs) {
        List<ForkJoinTask<Member>> tasks =
                jobs.stream().map(job -> workers.submit(job::get)).toList();
        return tasks.stream().map(ForkJoinTask::join).toList();
    }

    private static List<List<Transfer>> withoutEmptySteps(List<List<Transfer>> steps) {
        return steps.stream().filter(step -> !step.isEmpty()).toList();
    }
}
