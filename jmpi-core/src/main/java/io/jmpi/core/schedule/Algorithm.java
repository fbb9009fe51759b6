package io.jmpi.core.schedule;

/**
 * One way to carry out a collective.
 *
 * @param pieceBytes the piece size if it is pipelined, or 0 to leave that to the setting
 */
public record Algorithm(String name, long pieceBytes) {
    /** As a rule of a profile has it. */
    @Override
    public String toString() {
        return pieceBytes == 0 ? name : name + "[piece " + pieceBytes + "]";
    }
}
