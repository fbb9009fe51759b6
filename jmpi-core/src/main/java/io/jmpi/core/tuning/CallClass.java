package io.jmpi.core.tuning;

import io.jmpi.core.profile.Finding;
import io.jmpi.core.schedule.Algorithm;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Planner;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the algorithm of one communicator's calls of one operation, whose sizes round up to the same power of two. From time to
 * time it is reviewed, and if it matters its next calls hold a {@link Race}. The number of calls decides when, and the ranks agree
 * on every time that counts, so all choose alike.
 */
public final class CallClass {
    private static final int FIRST_REVIEW = 2;

    // By what factor the number of calls grows until the next review. A race is held again, since the JIT may have
    // changed who wins; less often if its calls are long.
    private static final int UNTIL_REVIEW = 4;
    private static final int UNTIL_REMATCH = 16;

    /** It matters if it has taken this many thousandths of some rank's time. */
    private static final int MATTERS = 10;

    /** Short calls get stints of up to this length, as far as a round then has no more than one in so many of the calls so far. */
    private static final long STINT_NANOS = 2_000_000;

    private static final int ROUND_SHARE = 32;
    private static final int LONGEST_STINT = 256;

    private final Tuner tuner;
    private final Planner planner;
    private final Agreeing ranks;

    private long calls;
    private long spentNanos;
    private long nextReview = FIRST_REVIEW;
    private int stint;
    private boolean prepared;
    private @Nullable Race race;
    private boolean racesPieces;
    private @Nullable Algorithm winner;

    /** Of the race of algorithms, and then of that of the winner's piece sizes. */
    private final Map<Algorithm, Long> laps = new LinkedHashMap<>();

    public CallClass(Tuner tuner, Planner planner, Agreeing ranks) {
        this.tuner = tuner;
        this.planner = planner;
        this.ranks = ranks;
    }

    /** From 0 to 64. A call of n bytes is in a class above that of n / 2. */
    public static int sizeClassOf(Call call) {
        long bytes = call.agreedBytes();
        return bytes == 0 ? 0 : 1 + Long.SIZE - Long.numberOfLeadingZeros(bytes - 1);
    }

    /** Null until a race has ended. */
    public @Nullable Algorithm winner() {
        return winner;
    }

    public boolean isRacing() {
        return race != null;
    }

    /**
     * The algorithm for a blocking call, or null for the planner's own. It may communicate, but only once until {@link #count}:
     * a rank whose arguments are refused may call again, and the others do not.
     */
    public @Nullable Algorithm prepare(Call call) {
        if (!prepared) {
            if (race == null && calls >= nextReview) {
                review(call);
            } else if (race != null && race.isRoundOver()) {
                endRound(race, call);
            }
            if (race != null) {
                ranks.barrier(); // else the wait for a late rank would count as the algorithm's time
            }
            prepared = true;
        }
        return race == null ? winner : race.next();
    }

    /** The prepared call has taken place. */
    public void count(long nanos) {
        prepared = false;
        calls++;
        spentNanos += nanos;
        if (race != null) {
            race.record(nanos);
        }
    }

    private void review(Call call) {
        List<Algorithm> contenders = planner.contenders(call);
        nextReview = UNTIL_REVIEW * calls;
        if (contenders.size() < 2) {
            return;
        }
        long[] shareAndMean = {spentNanos / Math.max(1, tuner.elapsedNanos() / 1000), spentNanos / calls};
        ranks.maximize(shareAndMean);
        if (shareAndMean[0] >= MATTERS) {
            long affordable = calls / ROUND_SHARE / contenders.size();
            stint = Math.clamp(Math.min(affordable, STINT_NANOS / Math.max(1, shareAndMean[1])), 1, LONGEST_STINT);
            race = new Race(contenders, stint);
            racesPieces = false;
            laps.clear();
            if (winner == null) {
                report(call, contenders.getFirst(), false);
            }
        }
    }

    private void endRound(Race held, Call call) {
        held.endRound(ranks);
        laps.putAll(held.laps());
        Algorithm leader = held.leader();
        if (held.isOver() || winner == null) {
            report(call, leader, held.isOver());
        }
        if (held.isOver()) {
            winner = leader;
            List<Algorithm> variants = racesPieces ? List.of() : planner.variants(call, leader);
            racesPieces = variants.size() > 1;
            race = racesPieces ? new Race(variants, stint) : null;
            nextReview = calls * (laps.getOrDefault(leader, 0L) < STINT_NANOS ? UNTIL_REVIEW : UNTIL_REMATCH);
        }
    }

    private void report(Call call, Algorithm best, boolean isFinal) {
        int sizeClass = sizeClassOf(call);
        long most = sizeClass == 0 ? 0 : 1L << (sizeClass - 1);
        String bytes = most <= 2 ? Long.toString(most) : (most / 2 + 1) + ".." + most;
        String key = "jmpi.collective." + call.collective().label() + "[" + bytes + "][ranks " + call.size()
                + "][hosts " + call.hosts().count() + "]";
        Map<String, Long> nanos = new LinkedHashMap<>();
        laps.forEach((algorithm, lap) -> nanos.put(algorithm.toString(), lap));
        tuner.report(new Finding(key, best.toString(), calls, isFinal, nanos), call.rank() == 0);
    }
}
