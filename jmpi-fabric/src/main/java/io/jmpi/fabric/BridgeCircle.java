package io.jmpi.fabric;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/**
 * The processes that a bridge was introduced to. Each has a random secret, and a public id that is derived from it. A pair's key
 * is made of both secrets. A hello names the dialler's id (8) and the acceptor's (8).
 */
final class BridgeCircle implements TcpCircle {
    static final int SECRET_BYTES = 16;

    final byte[] secret = new byte[SECRET_BYTES];

    private final long id;
    private final Map<Integer, Member> byNumber = new HashMap<>();
    private final Map<Long, Member> byId = new HashMap<>();
    private final BitSet usedNumbers = new BitSet();

    private record Member(int number, long id, JobKey key) {}

    BridgeCircle() {
        new SecureRandom().nextBytes(secret);
        id = idOf(secret);
    }

    private static long idOf(byte[] secret) {
        return new JobKey(secret).session;
    }

    /** Throws {@link IllegalArgumentException} unless both the number and the process are new. */
    void admit(int peer, byte[] itsSecret) {
        long itsId = idOf(itsSecret);
        Member same = byId.get(itsId);
        if (peer <= BridgeDirectory.OWN_NUMBER || usedNumbers.get(peer)) {
            throw new IllegalArgumentException("the number " + peer + " is not free for a new peer");
        } else if (itsId == id) {
            throw new IllegalArgumentException("a process cannot be introduced to itself");
        } else if (same != null) {
            throw new IllegalArgumentException("peer " + peer + " is known already, as " + same.number);
        }
        ByteBuffer both = ByteBuffer.allocate(2 * SECRET_BYTES)
                .put(id < itsId ? secret : itsSecret)
                .put(id < itsId ? itsSecret : secret);
        Member member = new Member(peer, itsId, new JobKey(both.array()));
        usedNumbers.set(peer);
        byNumber.put(peer, member);
        byId.put(itsId, member);
    }

    @Override
    public void dismiss(int peer) {
        Member member = byNumber.remove(peer);
        if (member != null) {
            byId.remove(member.id);
        }
    }

    @Override
    public String transportName() {
        return "bridge";
    }

    @Override
    public int size() {
        return byNumber.size();
    }

    @Override
    public TcpAddress addressAt(TcpListener listener) {
        return new TcpAddress(id, BridgeDirectory.OWN_NUMBER, listener.port(), listener.hosts());
    }

    @Override
    public void nameEnds(ByteBuffer hello, int peer) {
        hello.putLong(id).putLong(member(peer).id);
    }

    @Override
    public int diallerOf(ByteBuffer names) {
        Member member = byId.get(names.getLong(0));
        return member != null && names.getLong(Long.BYTES) == id ? member.number : -1;
    }

    @Override
    public JobKey keyFor(int peer) {
        return member(peer).key;
    }

    @Override
    public boolean precedes(int peer) {
        return id < member(peer).id;
    }

    @Override
    public boolean hasOwnNumbers() {
        return true;
    }

    private Member member(int peer) {
        return Objects.requireNonNull(byNumber.get(peer));
    }
}
