package io.jmpi.fabric;

import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;

/**
 * The reads between this rank and one peer, in both directions. The kernel copies their data straight from and to the program's
 * memory, and the backlog only refers to it: a sender keeps it as it is until the receiver has all.
 */
final class TcpTransfers {
    /** This rank's requests, and those of the peer. */
    private final ArrayDeque<Read> reads = new ArrayDeque<>();

    private final ArrayDeque<Answer> answers = new ArrayDeque<>();

    private long endOfLastPiece;

    /** The rest of a range of memory. */
    private static class Range {
        long address;
        long bytes;

        Range(long address, long bytes) {
            this.address = address;
            this.bytes = bytes;
        }

        final ByteBuffer next(int length) {
            return MemorySegment.ofAddress(address).reinterpret(length).asByteBuffer();
        }

        /** Returns whether that was all. */
        final boolean advance(int length) {
            address += length;
            bytes -= length;
            return bytes == 0;
        }
    }

    private static final class Read extends Range {
        final Operation operation;

        Read(Operation operation, long address, long bytes) {
            super(address, bytes);
            this.operation = operation;
        }
    }

    private static final class Answer extends Range {
        final TcpExposures.Exposure source;

        Answer(TcpExposures.Exposure source, long offset, long bytes) {
            super(source.address + offset, bytes);
            this.source = source;
        }
    }

    boolean isIdle() {
        return reads.isEmpty() && answers.isEmpty();
    }

    void onRequestSent(Operation operation, long address, long bytes) {
        reads.addLast(new Read(operation, address, bytes));
    }

    /** Where a piece that is arriving belongs. */
    ByteBuffer placeOfPiece(int length) throws ProtocolException {
        Read read = reads.peekFirst();
        if (read == null || length < 1 || length > read.bytes) {
            throw new ProtocolException();
        }
        return read.next(length);
    }

    void onPiece(int length) {
        if (reads.getFirst().advance(length)) {
            reads.removeFirst().operation.onComplete(0);
        }
    }

    void onRequest(TcpExposures.Exposure source, long offset, long bytes) throws ProtocolException {
        if (offset < 0 || bytes < 1 || bytes > source.bytes - offset) {
            throw new ProtocolException();
        }
        answers.addLast(new Answer(source, offset, bytes));
    }

    /** Once the last piece has left, whatever packets wait. Otherwise a steady flow of those would shut pieces out. */
    boolean isPieceDue(TcpBacklog backlog) {
        return owesPieces() && backlog.written >= endOfLastPiece;
    }

    boolean owesPieces() {
        return !answers.isEmpty();
    }

    void appendPiece(TcpBacklog backlog, long received) {
        Answer answer = answers.getFirst();
        int length = (int) Math.min(TcpRecords.LONGEST_PIECE, answer.bytes);
        backlog.appendPiece(answer.next(length), received);
        endOfLastPiece = backlog.appended;
        answer.source.neededUntil = endOfLastPiece;
        if (answer.advance(length)) {
            answers.removeFirst();
            answer.source.openRequests--;
        }
    }

    /** The link has ended for good. */
    void fail(int error) {
        answers.clear();
        for (Read read; (read = reads.pollFirst()) != null; ) {
            read.operation.onError(error);
        }
    }
}
