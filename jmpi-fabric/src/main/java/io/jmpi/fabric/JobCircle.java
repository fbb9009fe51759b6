package io.jmpi.fabric;

import java.nio.ByteBuffer;

/** The ranks of a job, which share one key. A hello names the session (8), the dialler's rank (4) and the acceptor's (4). */
record JobCircle(JobKey key, int rank, int size) implements TcpCircle {
    @Override
    public String transportName() {
        return "tcp";
    }

    @Override
    public TcpAddress addressAt(TcpListener listener) {
        return new TcpAddress(key.session, rank, listener.port(), listener.hosts());
    }

    @Override
    public void nameEnds(ByteBuffer hello, int peer) {
        hello.putLong(key.session).putInt(rank).putInt(peer);
    }

    @Override
    public int diallerOf(ByteBuffer names) {
        int from = names.getInt(8);
        boolean forThisRank = names.getLong(0) == key.session && names.getInt(12) == rank;
        return forThisRank && from >= 0 && from < size && from != rank ? from : -1;
    }

    @Override
    public JobKey keyFor(int peer) {
        return key;
    }

    @Override
    public boolean precedes(int peer) {
        return rank < peer;
    }

    @Override
    public boolean hasOwnNumbers() {
        return false;
    }
}
