package io.jmpi.fabric;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Bridge;
import io.jmpi.core.transport.Transport;
import io.jmpi.fabric.join.Messages;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ProtocolException;
import java.util.List;

/** A transport on jmpi's own TCP whose peers are introduced one by one. Its card has the release, the secret and a {@link Card}. */
final class TcpBridge implements Bridge {
    /** In each packet, where a job has its key. The connection has proved who sends it. */
    private static final long PACKET_MARK = 0x6A6D_7069_6272_6467L;

    private final String release;
    private final Settings settings;
    private final BridgeCircle circle;
    private final BridgeDirectory directory = new BridgeDirectory();
    private final TcpWire wire;
    private final FabricTransport transport;

    /** Whether it listens wherever it ever will. */
    private boolean reachesOut;

    private TcpBridge(String release, Settings settings, BridgeCircle circle, TcpWire wire) {
        this.release = release;
        this.settings = settings;
        this.circle = circle;
        this.wire = wire;
        transport = new FabricTransport(wire, wire.waitSet, wire.clock, directory, settings, PACKET_MARK);
        reachesOut = !settings.get(FabricSettings.INTERFACE).isAny();
    }

    static TcpBridge open(String release, Settings settings, Clock clock) throws IOException {
        BridgeCircle circle = new BridgeCircle();
        TcpWire wire = new TcpWire(TcpListener.forOtherJobs(settings, false), circle, clock, false);
        try {
            return new TcpBridge(release, settings, circle, wire);
        } catch (RuntimeException | Error e) {
            wire.waitSet.close();
            wire.close();
            throw e;
        }
    }

    @Override
    public Transport transport() {
        return transport;
    }

    @Override
    public byte[] card(boolean beyondHost) {
        if (beyondHost && !reachesOut) {
            try {
                wire.listenAlso(TcpListener.forOtherJobs(settings, true));
            } catch (IOException e) {
                throw NetworkProvider.noSocket(ErrorClass.PORT, e);
            }
            reachesOut = true;
        }
        return Messages.pack(
                List.of(Messages.bytes(release), circle.secret, wire.card().encode()));
    }

    @Override
    public void introduce(int peer, byte[] card) {
        Card its;
        TcpAddress address;
        try {
            List<byte[]> parts = Messages.unpack(card, 3);
            requireRelease(Messages.text(parts.getFirst()));
            its = Card.decode(parts.get(2));
            address = TcpAddress.decode(its.name());
            if (address == null || parts.get(1).length != BridgeCircle.SECRET_BYTES) {
                throw new ProtocolException();
            }
            circle.admit(peer, parts.get(1));
        } catch (ProtocolException | UncheckedIOException e) {
            throw new MpiException(
                    ErrorClass.PORT,
                    "the address of a rank of the other job is malformed; both jobs need jmpi " + release,
                    e);
        }
        wire.makeRoomFor(peer);
        transport.makeRoomFor(peer);
        byte[] name = new TcpAddress(address.session(), peer, address.port(), address.hosts()).encode();
        directory.add(peer, new Card(its.provider(), its.protocol(), its.place(), false, name));
    }

    private void requireRelease(String other) {
        if (!other.equals(release)) {
            throw new MpiException(
                    ErrorClass.PORT,
                    "the other job runs jmpi " + other + ", but this one " + release + "; both need the same release");
        }
    }
}
