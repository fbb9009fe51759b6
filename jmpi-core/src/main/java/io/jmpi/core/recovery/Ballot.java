package io.jmpi.core.recovery;

import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * A note of a {@link Consensus}.
 *
 * @param id the receiver's id of the communicator
 * @param senderId the sender's
 * @param sequence the number of the agreement there
 * @param holds whether the sender has stored a proposal
 * @param dead with {@code finished}, the members that the sender leaves out
 */
record Ballot(
        int id,
        int senderId,
        long sequence,
        int step,
        boolean shrinks,
        boolean holds,
        BitSet dead,
        BitSet finished,
        Outcome outcome) {
    /** Says only whom the sender leaves out. */
    static final int VIEW = 0;

    /** Up the tree: the outcome of the sender's subtree. */
    static final int OFFER = 1;

    /** Down: the outcome to store. */
    static final int PROPOSAL = 2;

    /** Up: the sender's subtree has stored it. */
    static final int HOLDING = 3;

    /** To any rank: what it has stored is decided. */
    static final int DECIDED = 4;

    private static final int HEAD_WORDS = 8;
    private static final int SHRINKS = 1;
    private static final int HOLDS = 2;

    /** The answer of a rank that has decided, and may have forgotten all else. */
    Ballot verdict() {
        return new Ballot(senderId, id, sequence, DECIDED, shrinks, true, new BitSet(), new BitSet(), Outcome.NONE);
    }

    long[] encode() {
        long[] deadWords = dead.toLongArray();
        long[] finishedWords = finished.toLongArray();
        long flags = (shrinks ? SHRINKS : 0) | (holds ? HOLDS : 0);
        long[] head = {id, senderId, sequence, step, flags, outcome.bits(), deadWords.length, finishedWords.length};
        return LongBuffer.allocate(HEAD_WORDS + deadWords.length + finishedWords.length + outcome.offers().length)
                .put(head)
                .put(deadWords)
                .put(finishedWords)
                .put(outcome.offers())
                .array();
    }

    /** Null if it is malformed. */
    static @Nullable Ballot decode(long[] words) {
        int rest = words.length - HEAD_WORDS;
        if (rest < 0 || words[6] < 0 || words[6] > rest || words[7] < 0 || words[7] > rest - words[6]) {
            return null;
        }
        int finishedAt = HEAD_WORDS + (int) words[6];
        int offersAt = finishedAt + (int) words[7];
        return new Ballot(
                (int) words[0],
                (int) words[1],
                words[2],
                (int) words[3],
                (words[4] & SHRINKS) != 0,
                (words[4] & HOLDS) != 0,
                BitSet.valueOf(Arrays.copyOfRange(words, HEAD_WORDS, finishedAt)),
                BitSet.valueOf(Arrays.copyOfRange(words, finishedAt, offersAt)),
                new Outcome((int) words[5], Arrays.copyOfRange(words, offersAt, words.length)));
    }
}
