package io.jmpi.core.recovery;

import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** What the simulation reads of a ballot on its way, and the forgeries that it makes of one. */
public final class BallotView {
    public static final int SUBJECT = Subjects.BALLOT;

    private final Ballot ballot;

    /** After {@code VIEW}, in the order in which an agreement goes through them. */
    public enum Step {
        VIEW,
        OFFER,
        PROPOSAL,
        HOLDING,
        DECIDED
    }

    private BallotView(Ballot ballot) {
        this.ballot = ballot;
    }

    /** Null if the note is of another kind. */
    public static @Nullable BallotView of(long subject, long[] words) {
        Ballot ballot = subject == SUBJECT ? Ballot.decode(words) : null;
        return ballot == null ? null : new BallotView(ballot);
    }

    public Step step() {
        return switch (ballot.step()) {
            case Ballot.VIEW -> Step.VIEW;
            case Ballot.OFFER -> Step.OFFER;
            case Ballot.PROPOSAL -> Step.PROPOSAL;
            case Ballot.HOLDING -> Step.HOLDING;
            case Ballot.DECIDED -> Step.DECIDED;
            default -> throw new AssertionError("a ballot of step " + ballot.step());
        };
    }

    /** The sender's id of the communicator. */
    public int senderId() {
        return ballot.senderId();
    }

    public long sequence() {
        return ballot.sequence();
    }

    /** The first member of the sender's view. */
    public int root() {
        BitSet absent = (BitSet) ballot.dead().clone();
        absent.or(ballot.finished());
        return absent.nextClearBit(0);
    }

    /** The words of the answer by which the receiver of a proposal would say that its subtree has stored it. */
    public long[] holdingInReply() {
        return with(ballot.senderId(), ballot.id(), Ballot.HOLDING, Outcome.NONE);
    }

    /** Its words, with all bits set if it is an offer. */
    public long[] withBlankOffer() {
        Outcome given = ballot.outcome();
        Outcome outcome = ballot.step() == Ballot.OFFER ? new Outcome(-1, given.offers()) : given;
        return with(ballot.id(), ballot.senderId(), ballot.step(), outcome);
    }

    private long[] with(int id, int senderId, int step, Outcome outcome) {
        return new Ballot(
                        id,
                        senderId,
                        ballot.sequence(),
                        step,
                        ballot.shrinks(),
                        ballot.holds(),
                        ballot.dead(),
                        ballot.finished(),
                        outcome)
                .encode();
    }
}
