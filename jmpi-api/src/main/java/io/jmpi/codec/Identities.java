package io.jmpi.codec;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The objects that a {@link Decoder} has met, by number. A reference to one that is still being read closes a <em>cycle</em>, which
 * stays open until that object is whole. Until then a key may lack the fields that its hash needs, so its set or map is filled later.
 */
final class Identities {
    private static final int NO_CYCLE = Integer.MAX_VALUE;

    /** Fills a set or a map. */
    interface Filling {
        void fill() throws IOException;
    }

    private static final class Entry {
        final Object value;
        final boolean isContainer;
        final long mentionsBefore;

        /** Whether it, and all that it leads to, has been read. */
        boolean whole;

        Entry(Object value, boolean isContainer, long mentionsBefore) {
            this.mentionsBefore = mentionsBefore;
            this.value = value;
            this.isContainer = isContainer;
        }
    }

    private final boolean kept;
    private final List<Entry> entries = new ArrayList<>();
    private final List<Filling> fillings = new ArrayList<>();

    /** They have been read, but lead to an object that has not. */
    private final List<Entry> inCycle = new ArrayList<>();

    /** The number of the outermost object of the open cycles. */
    private int cycleStart = NO_CYCLE;

    /** Counts the references to objects that were not whole. */
    private long mentions;

    /** Counts the mentions of containers that lack elements yet. */
    private long gaps;

    /** Unless identities are {@code kept}, it does nothing. */
    Identities(boolean kept) {
        this.kept = kept;
    }

    /** Returns the number to {@link #end} it with. */
    int begin(Object value, boolean isContainer) {
        if (kept) {
            entries.add(new Entry(value, isContainer, mentions));
        }
        return entries.size() - 1;
    }

    /** With a filling if the container could not take all its keys yet. */
    void end(int number, @Nullable Filling filling) throws IOException {
        if (!kept) {
            return;
        }
        Entry entry = entries.get(number);
        entry.whole = !mayLackFieldsSince(entry.mentionsBefore);
        if (!entry.whole) {
            inCycle.add(entry);
        }
        if (filling != null) {
            gaps++;
            fillings.add(filling);
        }
        if (number == cycleStart) {
            cycleStart = NO_CYCLE;
            for (Filling due : fillings) {
                due.fill();
            }
            inCycle.forEach(member -> member.whole = true);
            fillings.clear();
            inCycle.clear();
        }
    }

    Object again(int number) throws IOException {
        if (!kept) {
            throw new Refusal(
                    "is shared, as only a codec that allows an ordinary class can tell: pass the sender's codec");
        } else if (number >= entries.size()) {
            throw new IOException("object number " + number + " has not come");
        }
        Entry entry = entries.get(number);
        if (!entry.whole) {
            mentions++;
            cycleStart = Math.min(cycleStart, number);
            gaps += entry.isContainer ? 1 : 0;
        }
        return entry.value;
    }

    long mentions() {
        return mentions;
    }

    /** Whether what was read since {@link #mentions} gave this may lack fields. */
    boolean mayLackFieldsSince(long earlierMentions) {
        return cycleStart != NO_CYCLE && mentions != earlierMentions;
    }

    long gaps() {
        return gaps;
    }

    /** Whether what was read since {@link #gaps} gave this may lack elements. */
    boolean mayLackElementsSince(long earlierGaps) {
        return cycleStart != NO_CYCLE && gaps != earlierGaps;
    }
}
