package io.jmpi.core.recovery;

import io.jmpi.core.protocol.Notes;

/** What the notes of this floor are about. */
final class Subjects {
    static final int BALLOT = Notes.FIRST_PROMPT_SUBJECT;

    // Those of Revocations.
    static final int REVOKED = BALLOT + 1;
    static final int BROKEN = BALLOT + 2;
    static final int NOT_PASSED_ON = BALLOT + 3;

    // Those of MajorityVote.
    static final int SUSPECTS = BALLOT + 4;
    static final int VOTE = BALLOT + 5;
    static final int VERDICT = BALLOT + 6;

    // Those of AbortNotice.
    static final int ABORT = BALLOT + 7;
    static final int ABORT_HEARD = BALLOT + 8;

    private Subjects() {}
}
