package io.jmpi.fabric.join;

import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.net.StandardSocketOptions;
import java.net.UnknownHostException;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** Dials the leader until it answers, and again after a reset. */
final class Follower extends Role {
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(200);

    /** For one address to answer. It doubles, so a dead address costs little, and a slow leader is still reached. */
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(1);

    private static final Duration LONGEST_PATIENCE = Duration.ofSeconds(8);

    /** How much longer than the leader it waits, since the leader knows who is missing. */
    private static final Duration DEFERENCE = Duration.ofSeconds(3);

    private final Destination leader;
    private @Nullable Line line;
    private @Nullable InetAddress reached;

    /** Whether a round has ended, so that the job counts on this rank. */
    private boolean isAdmitted;

    private Duration patience = FIRST_PATIENCE;
    private String trouble = "";

    /** Where the leader listens. */
    interface Destination {
        /** Asked anew for each attempt. */
        List<InetAddress> hosts() throws UnknownHostException;

        int port();

        /** For messages. */
        String place();

        /** Whether it was before this rank first dialled, so that a refusal shows that it has gone. */
        default boolean wasListening() {
            return false;
        }
    }

    Follower(Claim own, Proofs proofs, Duration timeout, Destination leader) throws IOException {
        super(own, proofs, timeout);
        this.leader = leader;
    }

    @Override
    List<byte[]> gather(byte[] mine) {
        round++;
        long deadline = after(timeout);
        for (long pause = 1_000_000; ; pause = Math.min(2 * pause, LONGEST_PAUSE.toNanos())) {
            List<byte[]> values = attempt(mine);
            if (values != null) {
                return values;
            } else if (isPast(deadline)) {
                throw failure("rank 0 has not answered at " + leader.place() + " " + inTime() + ": " + trouble);
            }
            LockSupport.parkNanos(pause);
        }
    }

    /** For a second rank 0: throws the verdict of a leader that is there already. */
    void announce() {
        round++;
        var _ = attempt(new byte[0]);
    }

    /** Null if it is to be tried again. */
    private @Nullable List<byte[]> attempt(byte[] mine) {
        requireNoInterrupt();
        if (line == null) {
            dial();
        }
        if (line == null) {
            return null;
        }
        try {
            line.send(Messages.ofRound(round, List.of(mine)));
            List<byte[]> parts = Messages.unpack(receive(line, after(timeout.plus(DEFERENCE))), 2);
            if (Messages.number(parts.getFirst()) == Messages.FAILURE) {
                throw failure(Messages.text(parts.get(1)));
            }
            Messages.require(Messages.number(parts.removeFirst()) == round && parts.size() == own.size());
            isAdmitted = true;
            return parts;
        } catch (SocketTimeoutException _) {
            throw failure("rank 0 at " + leader.place() + " has not seen all ranks " + inTime());
        } catch (IOException e) {
            if (e instanceof EOFException && round > 0) {
                throw failure("rank 0 has gone while the job was starting");
            }
            trouble = String.valueOf(e.getMessage());
            hangUp();
            return null;
        }
    }

    private void dial() {
        List<InetAddress> hosts;
        try {
            hosts = round > 0 ? List.of(Objects.requireNonNull(reached)) : leader.hosts();
        } catch (UnknownHostException _) {
            trouble = "that name does not resolve";
            return;
        }
        boolean otherKey = false;
        boolean silent = false;
        int refusals = 0;
        for (InetAddress host : hosts) {
            try {
                if (greet(new InetSocketAddress(host, leader.port()))) {
                    reached = host;
                    return;
                }
                otherKey = true; // but it may be another job's leader, on an address that several hosts have
            } catch (IOException | UnsupportedAddressTypeException e) {
                refusals += e instanceof ConnectException ? 1 : 0;
                silent |= e instanceof SocketTimeoutException;
                trouble = host.getHostAddress() + ": " + e.getMessage();
            }
            hangUp();
        }
        if (refusals == hosts.size() && (round > 0 || leader.wasListening())) {
            throw failure("rank 0 has gone while the job was starting, or a firewall refuses " + leader.place());
        } else if (otherKey && (!silent || patience.compareTo(LONGEST_PATIENCE) >= 0)) {
            throw failure("rank 0 at " + leader.place()
                    + " has another key. Give all ranks the same JMPI_KEY or JMPI_KEY_FILE");
        }
        patience = patience.compareTo(LONGEST_PATIENCE) < 0 ? patience.multipliedBy(2) : patience;
    }

    /** Returns whether the two have one key. */
    private boolean greet(InetSocketAddress address) throws IOException {
        long deadline = after(patience.compareTo(timeout) < 0 ? patience : timeout);
        Line fresh = new Line(SocketChannel.open(), selector);
        line = fresh;
        // Its own port may happen to be the one that a leader on this host is about to take.
        fresh.channel.setOption(StandardSocketOptions.SO_REUSEADDR, true).connect(address);
        fresh.key.interestOps(SelectionKey.OP_CONNECT);
        while (!fresh.channel.finishConnect()) {
            await(deadline);
        }
        byte[] hello = own.hello(proofs.newNonce());
        fresh.send(hello);
        byte[] challenge = receive(fresh, deadline);
        Messages.require(challenge.length == Proofs.NONCE_BYTES);
        fresh.send(proofs.ofFollower(hello, challenge));
        if (!MessageDigest.isEqual(receive(fresh, deadline), proofs.ofLeader(hello, challenge))) {
            return false;
        }
        fresh.trust();
        return true;
    }

    private byte[] receive(Line from, long deadline) throws IOException {
        byte[] message;
        while ((message = from.poll()) == null) {
            await(deadline);
        }
        return message;
    }

    private void await(long deadline) throws IOException {
        requireNoInterrupt();
        if (isPast(deadline)) {
            throw new SocketTimeoutException("no answer");
        }
        select(deadline);
    }

    private void hangUp() {
        if (line != null) {
            line.close();
            line = null;
            try {
                selector.selectNow(); // only this closes a socket that is registered
            } catch (IOException _) {
                // So will the next selection.
            }
        }
    }

    @Override
    void end(@Nullable String failure) {
        if (line != null && failure != null && verdict == null && isAdmitted) {
            line.send(Messages.ofFailure(own.who() + " cannot start: " + failure));
        }
        hangUp();
        Sockets.discard(selector);
    }
}
