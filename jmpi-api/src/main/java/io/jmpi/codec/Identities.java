package io.jmpi.codec;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The objects that a {@link Decoder} has met, by number. A reference to one that is still being read closes a <em>cycle</em>, which
 * stays open until that object is whole. One whose fields come later opens a cycle for the rest of the message. Until then a key may
 * lack the fields that its hash needs, so its set or map is filled later.
 */
final class Identities {
    private static final int NO_CYCLE = Integer.MAX_VALUE;
    private static final int WHOLE_MESSAGE = -1;

    /** A key's hash may depend on another set that waits, and so on for this many. */
    private static final int MOST_FILLINGS = 8;

    private static final class Entry {
        final Object value;
        final boolean isContainer;
        final long mentionsBefore;
        final long gapsBefore;

        /** Whether it, and all that it leads to, has been read. */
        boolean whole;

        Entry(Object value, boolean isContainer, long mentionsBefore, long gapsBefore) {
            this.value = value;
            this.isContainer = isContainer;
            this.mentionsBefore = mentionsBefore;
            this.gapsBefore = gapsBefore;
        }
    }

    private final boolean kept;
    private final List<Entry> entries = new ArrayList<>();
    private final List<KeyedContainer> waiting = new ArrayList<>();

    /** They have been read, but lead to an object that has not. */
    private final List<Entry> inCycle = new ArrayList<>();

    /** The number of the outermost object of the open cycles. */
    private int cycleStart = NO_CYCLE;

    /** Counts the references to objects that were not whole. */
    private long mentions;

    /** Counts the mentions of containers that lack elements yet, but for those behind an ordinary object. */
    private long gaps;

    private boolean sharesContainers;

    /** Unless identities are {@code kept}, it does nothing. */
    Identities(boolean kept) {
        this.kept = kept;
    }

    /** Returns the number to {@link #end} it with. */
    int begin(Object value, boolean isContainer) {
        if (kept) {
            entries.add(new Entry(value, isContainer, mentions, gaps));
        }
        return entries.size() - 1;
    }

    /** For an object whose fields follow the whole value. It needs no end. */
    void putOff(Object value) {
        begin(value, false);
        mentions++;
        cycleStart = WHOLE_MESSAGE;
    }

    /** With the container itself if it could not take all its keys yet. */
    void end(int number, @Nullable KeyedContainer unfilled) throws IOException {
        if (!kept) {
            return;
        }
        Entry entry = entries.get(number);
        entry.whole = !mayLackFieldsSince(entry.mentionsBefore);
        if (!entry.whole) {
            inCycle.add(entry);
        }
        if (unfilled != null) {
            gaps++;
            waiting.add(unfilled);
        } else if (!entry.isContainer) {
            gaps = entry.gapsBefore;
        }
        if (number == cycleStart) {
            closeCycles();
        }
    }

    /** Also at the end of the message. */
    void closeCycles() throws IOException {
        cycleStart = NO_CYCLE;
        for (int round = 0; !waiting.isEmpty(); round++) {
            boolean sound = true;
            for (KeyedContainer container : waiting) {
                sound &= !container.fillUnlessSound();
            }
            if (sound) {
                waiting.clear();
            } else if (round == MOST_FILLINGS) {
                throw new Refusal("has a set or a map in a cycle whose keys are equal, or whose hashes do not settle");
            }
        }
        inCycle.forEach(member -> member.whole = true);
        inCycle.clear();
    }

    Object again(int number) throws IOException {
        if (!kept) {
            throw new Refusal("is shared, as only a codec from allowing(...) can tell: pass the sender's codec");
        } else if (number >= entries.size()) {
            throw new IOException("object number " + number + " has not come");
        }
        Entry entry = entries.get(number);
        sharesContainers |= entry.isContainer;
        if (!entry.whole) {
            mentions++;
            cycleStart = Math.min(cycleStart, number);
            gaps += entry.isContainer ? 1 : 0;
        }
        return entry.value;
    }

    /** If so, a value may be far larger than its bytes. */
    boolean sharesContainers() {
        return sharesContainers;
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
