package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.Comm;
import io.jmpi.MpiException;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.operation.Context;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.IntStream;

/** One rank's program: it works, revokes after an error, agrees, shrinks, and goes on with the new communicator. */
final class Survivor {
    private final Run run;
    private final Rank rank;
    private final Judge judge;
    private final Marksman marksman;

    /** The runtime holds them weakly, and a collection of garbage must not change the trace. */
    private final Map<Epoch, Comm> comms = new LinkedHashMap<>();

    /** The requests that are open. */
    private final Queue<Runnable> waits = new ArrayDeque<>();

    Survivor(Run run, Rank rank, Judge judge, Marksman marksman) {
        this.run = run;
        this.rank = rank;
        this.judge = judge;
        this.marksman = marksman;
    }

    static Context contextOf(Comm comm) {
        return ((Communicator) comm).membership().context();
    }

    /** By member, its rank in the world. */
    static List<Integer> ranksOf(Comm comm) {
        return IntStream.range(0, comm.size()).mapToObj(contextOf(comm)::peerOf).toList();
    }

    /** Returns after the last agreement. It throws only if the rank has stopped. */
    void play(Epoch first, Comm firstComm) {
        Epoch epoch = first;
        for (Comm comm = firstComm; ; epoch = epoch.next(ranksOf(comm))) {
            comms.put(epoch, comm);
            comm = playEpoch(epoch, comm);
            if (epoch.isLast()) {
                break;
            }
        }
    }

    /** Returns the shrunken communicator, if there is one. */
    private Comm playEpoch(Epoch epoch, Comm comm) {
        if (attempt(epoch, () -> work(epoch, comm))) {
            run.reached.add(comm.size() < comms.values().iterator().next().size() ? "work after a loss" : "work");
        } else {
            revoke(epoch, comm);
        }
        if (run.chance(70)) {
            awaitRest(epoch);
        }
        Comm result = comm;
        for (Agreement agreement : epoch.agreements) {
            result = agree(agreement, comm);
        }
        awaitRest(epoch);
        if (run.chance(50)) {
            comm.close();
        }
        return result;
    }

    private void work(Epoch epoch, Comm comm) {
        for (int done = 0; done <= epoch.tasks.size(); done++) {
            run.turns.perhapsPreempt();
            if (comm.rank() == epoch.saboteur && done == epoch.sabotageTime) {
                revoke(epoch, comm);
            }
            if (done < epoch.tasks.size()) {
                epoch.tasks.get(done).play(rank.main, comm, waits);
            }
        }
        while (!waits.isEmpty()) {
            waits.remove().run();
        }
    }

    private void revoke(Epoch epoch, Comm comm) {
        rank.main.enter("revoke");
        epoch.revokers.add(rank.number);
        run.damaged = true;
        comm.revoke();
        require(comm.isRevoked(), () -> "rank " + rank.number + " has revoked in vain");
    }

    /** On a revoked communicator each request ends by itself. */
    private void awaitRest(Epoch epoch) {
        while (!waits.isEmpty()) {
            attempt(epoch, waits.remove());
        }
    }

    /** Returns false after an error from which a program may recover. It must have its cause in this communicator. */
    private boolean attempt(Epoch epoch, Runnable calls) {
        try {
            calls.run();
            return true;
        } catch (MpiException e) {
            boolean caused = switch (e.errorClass()) {
                case REVOKED -> !epoch.revokers.isEmpty();
                case PROC_FAILED -> epoch.members.stream().anyMatch(judge::isInTrouble);
                default -> throw e;
            };
            require(caused, () -> "rank " + rank.number + " got an error with no cause: " + e);
            run.record(rank.number, e.errorClass().name(), -1, 0);
            return false;
        }
    }

    private Comm agree(Agreement agreement, Comm comm) {
        marksman.beforeCall(rank.number, agreement, contextOf(comm));
        rank.main.enter(agreement.name());
        int bits = agreement.enter(run, rank.number);
        Comm result = comm;
        if (agreement.shrinks) {
            result = comm.shrink();
            agreement.checkShrunken(rank.number, ranksOf(result));
        } else {
            agreement.checkBits(rank.number, comm.agree(bits));
        }
        run.record(rank.number, "returned", -1, 0);
        marksman.afterCall(rank.number, agreement);
        return result;
    }

    /** At the end: the communicators that one of these ranks has revoked, though this one has not heard of it. */
    List<Integer> unheardRevocations(List<Integer> living) {
        List<Integer> ids = new ArrayList<>();
        comms.forEach((epoch, comm) -> {
            if (epoch.revokers.stream().anyMatch(living::contains)
                    && !rank.floors.engine.protocol.damage.isRevoked(contextOf(comm))) {
                ids.add(contextOf(comm).id);
            }
        });
        return ids;
    }
}
