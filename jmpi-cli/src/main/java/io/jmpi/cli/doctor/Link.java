package io.jmpi.cli.doctor;

import io.jmpi.cli.doctor.Pairing.Pair;
import io.jmpi.cli.doctor.Reading.Failed;
import io.jmpi.cli.doctor.Reading.Timed;
import io.jmpi.cli.doctor.Survey.Sample;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * The best that a link has done in its trials: noise only ever slows it down. One that has never worked has no figures.
 *
 * @param forth the rate from the first host of the pair to the second
 */
record Link(
        Pair pair,
        int trials,
        String network,
        double latency,
        double forth,
        double back,
        @Nullable Failed failure) {
    static Link of(Sample sample) {
        if (sample.one() instanceof Timed one && sample.other() instanceof Timed other) {
            double latency = Math.min(one.latency(), other.latency());
            return new Link(sample.pair(), 1, one.network(), latency, one.sentBytes(), other.sentBytes(), null);
        }
        // The end that has failed first has the cause, and the other may merely have waited for it.
        Failed failure = sample.one() instanceof Failed one ? one : (Failed) sample.other();
        if (sample.other() instanceof Failed other && failure.isSilence() && !other.isSilence()) {
            failure = other;
        }
        return new Link(sample.pair(), 1, "", 0, 0, 0, failure);
    }

    Link and(Link later) {
        int both = trials + later.trials;
        if (!works() || !later.works()) {
            Link kept = works() ? this : later;
            return new Link(pair, both, kept.network, kept.latency, kept.forth, kept.back, kept.failure);
        }
        return new Link(
                pair,
                both,
                later.network,
                Math.min(latency, later.latency),
                Math.max(forth, later.forth),
                Math.max(back, later.back),
                null);
    }

    boolean works() {
        return failure == null;
    }

    boolean isConfirmed() {
        return trials > 1;
    }

    /** In the slower direction. */
    double rate() {
        return Math.min(forth, back);
    }

    double rateFrom(int host) {
        return host == pair.one() ? forth : back;
    }

    int partnerOf(int host) {
        return host == pair.one() ? pair.other() : pair.one();
    }

    boolean touches(BitSet hosts) {
        return hosts.get(pair.one()) || hosts.get(pair.other());
    }
}
