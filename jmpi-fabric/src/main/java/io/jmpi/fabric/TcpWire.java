package io.jmpi.fabric;

import io.jmpi.core.memory.NativeSupport;
import io.jmpi.fabric.join.Sockets;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** jmpi's own TCP: packets over one non-blocking socket for each peer. It loses and repeats none when a connection breaks. */
final class TcpWire implements RmaWire, Consumer<SelectionKey> {
    private static final int PROTOCOL = 1;

    /** With up to this many connections a poll just reads them, which saves each message a system call. */
    private static final int MOST_READ_UNASKED = 2;

    /** Further connections borrow a buffer for each read, so that memory does not grow with their number. */
    private static final int MOST_WITH_OWN_BUFFERS = 8;

    /** The least time between two looks for new connections. A look that takes long is put off for longer. */
    private static final long LOOK_NANOS = 100_000;

    private static final int REST_FOR_EACH_LOOK = 4;

    /** Each request acknowledges the stream so far, in 32 bits. So what is unacknowledged must stay well below 2 GiB. */
    private static final long MOST_BYTES_REQUESTED = 1 << 30;

    /** A packet that stops halfway for this long gives up its receive, if there is no other. Its host may be cut off. */
    private static final long STUCK_NANOS = 1_000_000_000;

    final TcpCircle circle;
    final Clock clock;
    final SelectorSet waitSet;
    final TcpExposures exposures = new TcpExposures();

    private final TcpAcceptor acceptor;
    private final Selector selector;
    private final boolean fellBack;
    private final Arena arena;
    private final SegmentAllocator linkMemory = new LinkMemory();
    private final TcpBacklog.Pool chunks;
    private final ArrayDeque<TcpReader.Buffers> freeReaderBuffers = new ArrayDeque<>();
    private final ByteBuffer request =
            ByteBuffer.allocate(TcpRecords.REQUEST_BYTES).order(ByteOrder.nativeOrder());

    private @Nullable TcpLink[] links;
    private final List<TcpLink> connected = new ArrayList<>();

    /** The links that need polls. */
    private final ArrayDeque<TcpLink> unsettled = new ArrayDeque<>();

    /** By an operation's context. */
    private final List<ByteBuffer> buffers = new ArrayList<>();

    /** A stack, so that the one in use stays in the cache. */
    private final ArrayDeque<Operation> receives = new ArrayDeque<>();

    private final ArrayDeque<Sent> sends = new ArrayDeque<>();

    // Of the latest listener.
    private List<InetAddress> hosts;
    private Card card;

    private long nextLook;
    private long nextLookForStuck;
    private long linkBytes;
    private int selectedWork;
    private long connectionsMade;
    private @Nullable String trouble;

    /** A send that ends once the socket has taken the stream up to there. */
    private record Sent(Operation operation, TcpLink link, long end) {}

    /** It takes over the listener, also if it throws. */
    @SuppressWarnings("MustBeClosedChecker") // close() closes the arena
    TcpWire(TcpListener listener, TcpCircle circle, Clock clock, boolean fellBack) throws IOException {
        this.circle = circle;
        this.fellBack = fellBack;
        this.clock = clock;
        links = new TcpLink[circle.size()];
        Selector first = null;
        try {
            first = Selector.open();
            listener.channel().register(first, SelectionKey.OP_ACCEPT);
            waitSet = new SelectorSet(this, Selector.open());
        } catch (IOException e) {
            if (first != null) {
                Sockets.discard(first);
            }
            Sockets.discard(listener.channel());
            throw e;
        }
        selector = first;
        waitSet.add(listener.channel());
        acceptor = new TcpAcceptor(this);
        acceptor.add(listener.channel());
        arena = Arena.ofShared();
        chunks = new TcpBacklog.Pool(linkMemory, packetBytes());
        hosts = listener.hosts();
        card = cardOf(listener);
        nextLook = clock.nanos();
        nextLookForStuck = nextLook;
    }

    private Card cardOf(TcpListener listener) {
        byte[] name = circle.addressAt(listener).encode();
        return new Card(Offer.OWN_TCP, PROTOCOL, RdmaHost.name() + ", " + listener.place(), fellBack, name);
    }

    /** From now on its card names this listener. It takes that over, also if it throws. */
    void listenAlso(TcpListener listener) throws IOException {
        try {
            listener.channel().register(selector, SelectionKey.OP_ACCEPT);
        } catch (IOException | RuntimeException e) {
            Sockets.discard(listener.channel());
            throw e;
        }
        waitSet.add(listener.channel());
        acceptor.add(listener.channel());
        hosts = listener.hosts();
        card = cardOf(listener);
    }

    /** For a bridge, whose numbers grow. */
    void makeRoomFor(int peer) {
        if (peer >= links.length) {
            links = Arrays.copyOf(links, Math.max(peer + 1, 2 * links.length));
        }
    }

    @Override
    public Card card() {
        return card;
    }

    @Override
    public int packetBytes() {
        return Packet.TCP_BYTES;
    }

    @Override
    public long injectBytes() {
        return packetBytes();
    }

    @Override
    public boolean usesLibrary() {
        return NativeSupport.whyNoLibrary() == null;
    }

    @Override
    public MemorySegment allocatePackets(long bytes) {
        return arena.allocate(bytes, Long.BYTES);
    }

    @Override
    public void enrol(Operation operation) {
        operation.context = buffers.size();
        buffers.add(viewOf(operation.buffer));
    }

    @Override
    public long addressOf(byte[] name) {
        TcpAddress address = TcpAddress.decode(name);
        if (address == null || address.rank() < 0 || address.rank() >= links.length) {
            return NO_ADDRESS;
        }
        link(address.rank()).address = address;
        return address.rank();
    }

    @Override
    public long inject(Operation operation, int bytes, long peer) {
        return link((int) peer).send(TcpRecords.PACKET, bufferOf(operation), bytes);
    }

    @Override
    public long send(Operation operation, int bytes, long peer) {
        long result = inject(operation, bytes, peer);
        if (result == 0) {
            TcpLink link = link((int) peer);
            sends.addLast(new Sent(operation, link, link.backlog.appended));
        }
        return result;
    }

    @Override
    public long receive(Operation operation) {
        receives.push(operation);
        return 0;
    }

    @Override
    public boolean offersReads() {
        return usesLibrary() && TcpWire.class.getModule().isNativeAccessEnabled();
    }

    @Override
    public Registration register(long address, long bytes, boolean forPeers) {
        return exposures.add(address, bytes);
    }

    @Override
    public boolean registersLocalBuffers() {
        return false;
    }

    @Override
    public long largestReadBytes() {
        return MOST_BYTES_REQUESTED / RmaMover.READS;
    }

    @Override
    public boolean interleavesReads() {
        return true;
    }

    @Override
    public long read(
            Operation operation,
            long address,
            long bytes,
            @Nullable Registration local,
            long peer,
            long from,
            long key) {
        TcpLink link = link((int) peer);
        long result = link.send(
                TcpRecords.REQUEST,
                request.putLong(0, key).putLong(8, from).putLong(16, bytes),
                TcpRecords.REQUEST_BYTES);
        if (result == 0) {
            link.transfers.onRequestSent(operation, address, bytes);
        }
        return result;
    }

    @Override
    public void cancelReads(long peer) {
        link((int) peer).fail(TcpLink.GIVEN_UP);
    }

    @Override
    public void stopDuringRead() {
        for (TcpLink link : links) {
            if (link != null && !link.transfers.isIdle()) {
                link.fail(TcpLink.GIVEN_UP);
            }
        }
    }

    @Override
    public int progress(int attempts) {
        long now = clock.nanos();
        boolean looks = now - nextLook >= 0;
        int work = looks ? look(now) : needsPolling() ? settle(false, now) : 0;
        int attempt = 0;
        do {
            work += connected.size() > MOST_READ_UNASKED ? select() : readAll();
        } while (work == 0 && ++attempt < attempts);
        return work;
    }

    private int readAll() {
        int work = 0;
        for (int i = connected.size() - 1; i >= 0; i--) { // one that breaks leaves the list
            work += connected.get(i).read() ? 1 : 0;
        }
        return work;
    }

    private int select() {
        selectedWork = 0;
        try {
            selector.selectNow(this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return selectedWork;
    }

    /** For the selector. */
    @Override
    public void accept(SelectionKey ready) {
        if (ready.attachment() instanceof TcpLink link) {
            selectedWork += link.read() ? 1 : 0;
        } else if (clock.nanos() - nextLook >= 0) {
            acceptor.accept((ServerSocketChannel) ready.channel(), clock.nanos());
        }
    }

    private int look(long now) {
        int work = select();
        if (receives.isEmpty() && now - nextLookForStuck >= 0) {
            nextLookForStuck = now + STUCK_NANOS;
            for (int i = connected.size() - 1; i >= 0; i--) { // one that is reset leaves the list
                connected.get(i).resetIfStuck();
            }
        }
        long start = clock.nanos();
        work += acceptor.advance(now) + settle(true, now);
        long end = clock.nanos();
        nextLook = end + Math.clamp(REST_FOR_EACH_LOOK * (end - start), LOOK_NANOS, 10 * LOOK_NANOS);
        return work;
    }

    private int settle(boolean mayDial, long now) {
        int work = 0;
        for (int left = unsettled.size(); left > 0; left--) {
            TcpLink link = unsettled.removeFirst();
            work += link.advance(mayDial, now) ? 1 : 0;
            link.listed = false;
            if (link.needsPolling()) {
                attendTo(link);
            }
        }
        for (int left = sends.size(); left > 0; left--) {
            Sent sent = sends.removeFirst();
            if (sent.link.failure == 0 && sent.link.backlog.written >= sent.end) {
                sent.operation.onComplete(0);
            } else if (!sent.link.isActive()) {
                sent.operation.onError(sent.link.failure != 0 ? sent.link.failure : TcpLink.PEER_ENDED);
            } else {
                sends.addLast(sent);
                continue;
            }
            work++;
        }
        return work;
    }

    @Override
    public boolean needsPolling() {
        return !unsettled.isEmpty() || !sends.isEmpty() || acceptor.isBusy();
    }

    @Override
    public long errorOf(long peer) {
        return link((int) peer).failure;
    }

    @Override
    public void stopConnecting(long peer) {
        link((int) peer).hangUp();
    }

    @Override
    public void endExchange(long peer) {
        link((int) peer).endStream();
    }

    @Override
    public boolean hasEndedExchange(long peer) {
        return link((int) peer).hasEnded();
    }

    @Override
    public boolean release(int rank) {
        link(rank).release();
        circle.dismiss(rank);
        return true;
    }

    @Override
    public @Nullable String ownTrouble() {
        return trouble;
    }

    @Override
    public String describe(long error, String call) {
        return switch ((int) error) {
            case TcpLink.PEER_ENDED -> "no new one can be made, so it has failed or its process has ended";
            case TcpLink.NEVER_REACHED -> "nothing listens there, so it has ended, or cannot be reached";
            case TcpLink.GIVEN_UP -> "a transfer was given up";
            default -> "it carried bytes that no rank sends";
        };
    }

    @Override
    public String transportName() {
        return circle.transportName();
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        counters.put(transportName() + ".connections.made", connectionsMade);
        counters.put(transportName() + ".connections.bytes", linkBytes);
        counters.put(transportName() + ".connections.refused", acceptor.refused);
    }

    /** After the wait set's. */
    @Override
    public void close() {
        Sockets.discard(selector);
        acceptor.close();
        for (TcpLink link : links) {
            if (link != null) {
                link.close();
            }
        }
        arena.close();
    }

    // The rest is for its parts.

    List<InetAddress> hosts() {
        return hosts;
    }

    TcpLink link(int peer) {
        TcpLink link = links[peer];
        if (link == null) {
            link = new TcpLink(this, peer, new TcpBacklog(chunks));
            links[peer] = link;
        }
        return link;
    }

    /** A poll must not throw it, since that would end a call whose buffer is still in use. The attempt is repeated. */
    void onNoSocket(IOException cause) {
        trouble = "This rank could not get a socket (" + cause.getMessage() + "); is ulimit -n too low?";
    }

    void attendTo(TcpLink link) {
        if (!link.listed) {
            link.listed = true;
            unsettled.addLast(link);
        }
    }

    void onConnected(TcpLink link, SocketChannel channel) throws IOException {
        channel.register(selector, SelectionKey.OP_READ, link);
        waitSet.add(channel);
        connected.add(link);
        connectionsMade++;
        trouble = null;
    }

    void onDisconnected(TcpLink link, SocketChannel channel) {
        Sockets.discard(channel);
        waitSet.onClosed(channel);
        connected.remove(link);
    }

    TcpReader newReader(TcpLink link) {
        return new TcpReader(this, link, connected.size() <= MOST_WITH_OWN_BUFFERS);
    }

    TcpReader.Buffers lendReaderBuffers() {
        TcpReader.Buffers free = freeReaderBuffers.pollFirst();
        return free != null ? free : new TcpReader.Buffers(linkMemory);
    }

    void reuse(TcpReader.Buffers buffers) {
        freeReaderBuffers.push(buffers);
    }

    boolean hasReceives() {
        return !receives.isEmpty();
    }

    Operation takeReceive() {
        return receives.pop();
    }

    /** Whether a poll would hand on a packet that has left its socket already. */
    boolean holdsPackets() {
        for (TcpLink link : unsettled) {
            if (link.isStarved()) {
                return hasReceives();
            }
        }
        return false;
    }

    ByteBuffer bufferOf(Operation operation) {
        return buffers.get((int) operation.context);
    }

    static ByteBuffer viewOf(MemorySegment memory) {
        return memory.asByteBuffer().order(ByteOrder.nativeOrder());
    }

    /** Counts what the links take of the arena. */
    private final class LinkMemory implements SegmentAllocator {
        @Override
        public MemorySegment allocate(long bytes, long alignment) {
            linkBytes += bytes;
            return arena.allocate(bytes, alignment);
        }
    }
}
