package io.jmpi.fabric.join;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.GuestBootstrap;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A fence is a round, and brings every rank all that was put. So nothing depends on the leader once the job has started. */
final class JoinedBootstrap implements GuestBootstrap {
    private final int rank;
    private final int size;
    private final byte[] secret;

    /** Written only while the job starts, before the rank has another thread. */
    private final Map<String, byte[]> values = new HashMap<>();

    /** Names and values in turn. */
    private final List<byte[]> unsent = new ArrayList<>();

    private @Nullable Role role;

    /** Waits until all ranks have arrived. It takes over the role, also if it throws. */
    JoinedBootstrap(Role role) {
        this.role = role;
        rank = role.own.rank();
        size = role.own.size();
        try {
            secret = role.proofs.secretOf(role.gather(role.proofs.newNonce()));
        } catch (RuntimeException | Error e) {
            role.end(String.valueOf(e.getMessage()));
            throw e;
        }
    }

    /** A job of one rank, which needs no socket and no fence. */
    JoinedBootstrap() {
        rank = 0;
        size = 1;
        secret = new byte[2 * Long.BYTES];
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public byte[] secret() {
        return secret.clone();
    }

    @Override
    public void put(String name, byte[] value) {
        unsent.add(Messages.bytes(name));
        unsent.add(value.clone());
    }

    @Override
    public void fence() {
        if (role == null) {
            throw new IllegalStateException("the job has started");
        }
        List<byte[]> all = role.gather(Messages.pack(unsent));
        unsent.clear();
        try {
            for (int owner = 0; owner < size; owner++) {
                List<byte[]> parts = Messages.unpack(all.get(owner), 0);
                for (int i = 0; i + 1 < parts.size(); i += 2) {
                    values.put(Messages.text(parts.get(i)) + "-" + owner, parts.get(i + 1));
                }
            }
        } catch (ProtocolException e) {
            throw new MpiException(ErrorClass.OTHER, "a rank has published malformed values", e);
        }
    }

    @Override
    public byte[] get(int owner, String name) {
        byte[] value = values.get(name + "-" + owner);
        if (value == null) {
            throw new MpiException(ErrorClass.OTHER, "rank " + owner + " has not published " + name);
        }
        return value.clone();
    }

    @Override
    public void endStart(@Nullable String failure) {
        if (role != null) {
            role.end(failure);
            role = null;
        }
    }
}
