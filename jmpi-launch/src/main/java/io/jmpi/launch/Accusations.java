package io.jmpi.launch;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;

/**
 * Decides who must go when ranks that live cannot reach each other. Either end of a broken link may be at fault, so it
 * first waits for other ranks to complain. A dispute is held while the host of the accused is silent: its ranks cannot
 * complain, and losing that host will settle it.
 */
final class Accusations {
    private static final Duration COLLECTING = Duration.ofSeconds(1);

    enum Standing {
        LIVING,
        /** It has finalized or exited, and perhaps nobody has been told. */
        FINISHED,
        /** It is dead or being killed, or never was. */
        GONE
    }

    /** The ranks of the job. */
    interface Ranks {
        Standing standingOf(RankId rank);

        /** Whether that host has answered since this call. Neither the call nor its result blocks. */
        BooleanSupplier pingHostOf(RankId rank);

        void announce(RankId rank);

        /** Kills it. Its death is announced when it is seen. */
        void remove(RankId rank, String reason);
    }

    private record Dispute(RankId accuser, RankId accused) {
        boolean involves(RankId rank) {
            return accuser.equals(rank) || accused.equals(rank);
        }
    }

    private record Complaint(String cause, BooleanSupplier hostHasAnswered) {}

    private final Ranks ranks;
    private final Map<Dispute, Complaint> open = new LinkedHashMap<>();

    Accusations(Ranks ranks) {
        this.ranks = ranks;
    }

    synchronized void add(RankId accuser, RankId accused, String cause) {
        Dispute dispute = new Dispute(accuser, accused);
        if (settleWithoutVictim(dispute)) {
            return;
        }
        if (open.isEmpty()) {
            Thread.ofPlatform().daemon().name("jmpiexec-accusations").start(this::decideInRounds);
        }
        open.computeIfAbsent(dispute, _ -> new Complaint(cause, ranks.pingHostOf(accused)));
    }

    private void decideInRounds() {
        do {
            try {
                Thread.sleep(COLLECTING);
            } catch (InterruptedException e) {
                // The thread is this class's own, and open disputes need it.
            }
        } while (decide());
    }

    /** Returns whether any dispute is held. */
    private synchronized boolean decide() {
        open.keySet().removeIf(this::settleWithoutVictim);
        Map<Dispute, String> causes = new LinkedHashMap<>();
        open.forEach((dispute, complaint) -> {
            if (complaint.hostHasAnswered().getAsBoolean()) {
                causes.put(dispute, complaint.cause());
            }
        });
        while (!causes.isEmpty()) {
            RankId victim = mostInvolved(causes.keySet());
            Map.Entry<Dispute, String> example = causes.entrySet().stream()
                    .filter(entry -> entry.getKey().involves(victim))
                    .findFirst()
                    .orElseThrow();
            Dispute dispute = example.getKey();
            String reason = dispute.accused().equals(victim)
                    ? dispute.accuser().describe() + " cannot reach it"
                    : "it cannot reach " + dispute.accused().describe();
            ranks.remove(victim, reason + ": " + example.getValue().replaceAll("\\R", " "));
            causes.keySet().removeIf(settled -> settled.involves(victim));
            open.keySet().removeIf(settled -> settled.involves(victim));
        }
        return !open.isEmpty();
    }

    /** Whether one of the two has left already. */
    private boolean settleWithoutVictim(Dispute dispute) {
        if (ranks.standingOf(dispute.accuser()) != Standing.LIVING) {
            return true;
        }
        Standing accused = ranks.standingOf(dispute.accused());
        if (accused == Standing.FINISHED) {
            ranks.announce(dispute.accused());
        }
        return accused != Standing.LIVING;
    }

    /** Of equals, the one that is accused more often, and then the one that was accused first. */
    private static RankId mostInvolved(Collection<Dispute> disputes) {
        Map<RankId, Integer> against = new LinkedHashMap<>();
        disputes.forEach(dispute -> against.merge(dispute.accused(), 1, Integer::sum));
        Map<RankId, Integer> involved = new LinkedHashMap<>(against);
        disputes.forEach(dispute -> involved.merge(dispute.accuser(), 1, Integer::sum));
        return Collections.max(
                involved.keySet(),
                Comparator.<RankId>comparingInt(rank -> involved.getOrDefault(rank, 0))
                        .thenComparingInt(rank -> against.getOrDefault(rank, 0)));
    }
}
