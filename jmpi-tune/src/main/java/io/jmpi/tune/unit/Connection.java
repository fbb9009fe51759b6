package io.jmpi.tune.unit;

/** The state machine between two neighbours of the chain: request, ready, data, and again for each piece. */
final class Connection {
    private enum Phase {
        REQUEST,
        READY,
        OPENING,
        DATA,
        DONE
    }

    private final Node sender;
    private final Node receiver;
    private final boolean circuit;
    private final int pieceBytes;
    private Phase phase = Phase.REQUEST;
    private int cyclesInPhase;
    private int sentBytes;

    /** A circuit has one piece, the whole message. */
    Connection(Node sender, Node receiver, boolean circuit, int pieceBytes) {
        this.sender = sender;
        this.receiver = receiver;
        this.circuit = circuit;
        this.pieceBytes = pieceBytes;
    }

    void tick(long cycle) {
        switch (phase) {
            case REQUEST -> {
                // A circuit's request runs ahead of the data; otherwise a node offers only a piece that it has whole.
                boolean due = circuit ? sender.requested : holds(pieceBytes);
                if (due && cycle >= sender.freeAt && spend(Bus.SIGNAL_CYCLES, Phase.READY)) {
                    receiver.nextRequested = true;
                }
            }
            case READY -> {
                boolean due = !circuit || receiver.restIsReady;
                if (due && cycle >= receiver.freeAt && spend(Bus.SIGNAL_CYCLES, Phase.OPENING)) {
                    sender.nextRestIsReady = true;
                }
            }
            case OPENING -> {
                if (holds(Bus.WORD_BYTES)) {
                    spend(Bus.OPENING_CYCLES, Phase.DATA);
                }
            }
            case DATA -> {
                if (holds(Bus.WORD_BYTES)) {
                    moveWord();
                }
            }
            case DONE -> {}
        }
    }

    /** Whether the sender has so many unsent bytes, or all that are left. */
    private boolean holds(int bytes) {
        return sender.heldBytes >= Math.min(sentBytes + bytes, sender.memory.length);
    }

    /** Spends a cycle in a phase of this length, and tells whether that ended it. */
    private boolean spend(int length, Phase next) {
        if (++cyclesInPhase < length) {
            return false;
        }
        cyclesInPhase = 0;
        phase = next;
        return true;
    }

    private void moveWord() {
        int bytes = Math.min(Bus.WORD_BYTES, sender.memory.length - sentBytes);
        System.arraycopy(sender.memory, sentBytes, receiver.memory, sentBytes, bytes);
        sentBytes += bytes;
        receiver.nextHeldBytes = sentBytes;
        if (sentBytes == sender.memory.length) {
            phase = Phase.DONE;
        } else if (sentBytes % pieceBytes == 0) {
            phase = Phase.REQUEST;
        }
    }
}
