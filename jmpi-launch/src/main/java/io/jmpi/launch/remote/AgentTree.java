package io.jmpi.launch.remote;

import io.jmpi.launch.remote.Frame.Kind;
import io.jmpi.launch.remote.Target.Way;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The launcher's view of the tree of agents: who is whose child, and so which way a frame takes. The launcher takes a
 * host as its own child if the planned parent cannot reach it or, in a job that survives, is lost or has lost it.
 */
final class AgentTree implements Branch.Parent {
    private static final int START_SECONDS = 120;

    /** For a way that has another after it, and for an agent that waits to be adopted. */
    private static final int CALL_SECONDS = 10;

    private static final int BRIDGE_SECONDS = 25;
    private static final int AGENTS_START_SECONDS = 60;

    /** Longer than an agent waits for its own children. */
    private static final Duration CLEANING = Duration.ofSeconds(10);

    /** The launcher's side of one agent. It is called outside the tree's lock, by one thread at a time. */
    interface Member {
        String name();

        int timeoutSeconds();

        void onJoined();

        void onFrame(Frame frame);

        /** Nothing more will be heard of it. */
        void onLost(String cause);
    }

    private static final class Node {
        final int host;
        final int end;
        final Member member;
        final Ledger ledger;
        final List<Node> children = new ArrayList<>();

        /** What the launcher has yet to try, if the present way fails. */
        final Queue<Way> ways = new ArrayDeque<>();

        /** Held while the member is called, and taken before the tree's lock. */
        final Object delivery = new Object();

        /** Null for a child of the launcher, which has a branch once that is open. */
        @Nullable
        Node parent;

        @Nullable
        Branch branch;

        String address = "";

        /** What ended its last link, while the launcher tries to adopt it. */
        String broken = "";

        boolean joined;
        boolean leaving;
        boolean lost;

        Node(int host, int end, Member member, @Nullable Node parent) {
            this.host = host;
            this.end = end;
            this.member = member;
            this.parent = parent;
            this.ledger = new Ledger(host, frame -> sendTowards(this, frame));
        }
    }

    private final Shells shells;
    private final Carrier.Factory carriers;
    private final Branch.Parcels parcels;
    private final List<Node> nodes = new ArrayList<>();

    // Guarded by this, under which nothing waits. So are the nodes.
    private final List<Node> children = new ArrayList<>();
    private final List<Branch> branches = new ArrayList<>();
    private final List<Frame> broadcasts = new ArrayList<>();
    private @Nullable SlurmStep step;
    private boolean released;
    private boolean surviving;
    private boolean closed;
    private long messages;

    /** A host's number is its place among the members. */
    AgentTree(
            List<? extends Member> members,
            int fanOut,
            Shells shells,
            Carrier.Factory carriers,
            Branch.Parcels parcels) {
        this.shells = shells;
        this.carriers = carriers;
        this.parcels = parcels;
        plan(members, 0, members.size(), fanOut, null);
    }

    /** Reaches all hosts, without waiting. If there is a step, its agents run already. */
    synchronized void open(@Nullable SlurmStep started) {
        step = started;
        for (Node node : nodes) {
            node.address = started == null ? "" : started.addressOf(node.member.name());
            if (started != null && node.address.isEmpty()) {
                // It takes an srun, which is not for an agent to run.
                takeOver(node);
            }
        }
        List.copyOf(children).forEach(this::reach);
    }

    synchronized void send(int host, Frame frame) {
        if (!nodes.get(host).lost) {
            nodes.get(host).ledger.send(frame);
        }
    }

    /** The launcher sends it once for each of its children. */
    synchronized void broadcast(Frame frame) {
        Frame numbered = frame.addressed(Frame.ALL, broadcasts.size() + 1L, 0);
        broadcasts.add(numbered);
        if (released) {
            children.forEach(child -> sendTowards(child, numbered));
        }
    }

    /** To be called when all hosts have joined. Broadcasts are held until then. */
    synchronized void releaseBroadcasts() {
        released = true;
        for (Frame frame : broadcasts) {
            children.forEach(child -> sendTowards(child, frame));
        }
    }

    /** From now on, the children of a lost host wait for the launcher, and it comes for them. */
    synchronized void survive() {
        if (!surviving) {
            surviving = true;
            broadcast(new Frame(Kind.SURVIVE, 0));
        }
    }

    void awaitSent(long deadline) {
        allBranches().forEach(branch -> branch.awaitSent(deadline));
    }

    /** Dismisses all agents, and waits a while for them to clean up, but not for those that are {@code silent}. */
    void close(Predicate<Integer> silent) {
        synchronized (this) {
            closed = true;
        }
        List<Branch> all = allBranches();
        all.forEach(branch -> branch.close(Kind.DISMISS));
        for (Branch branch : all) {
            if (silent.test(branch.target.host())) {
                branch.cut(Kind.DISMISS);
            }
        }
        Branch.awaitEnd(all, Background.deadline(CLEANING));
    }

    /** Whether its parent is there to reach it. */
    synchronized boolean isBeingReached(int host) {
        Node parent = nodes.get(host).parent;
        return parent == null || parent.joined;
    }

    /** How many links the launcher has opened, or has tried to. */
    synchronized int connections() {
        return branches.size();
    }

    /** How many frames have reached the launcher, other than for streams, copies and the upkeep of links. */
    synchronized long messages() {
        return messages;
    }

    @Override
    public synchronized void onOpen(Branch branch) {
        Node node = nodes.get(branch.target.host());
        node.branch = branch;
        if (node.joined) {
            // Either direction may have lost frames, of this host and of all below it.
            node.ways.clear();
            node.broken = "";
            if (released) {
                broadcasts.forEach(branch::send);
            }
            withAllBelow(node).forEach(below -> below.ledger.resend());
            branch.send(new Frame(Kind.RESEND, 0));
        }
    }

    @Override
    public void onFrame(Frame frame) {
        Node node = nodes.get(frame.host());
        boolean ofChild = frame.kind() == Kind.BROKEN || frame.kind() == Kind.SILENT;
        synchronized (node.delivery) {
            if (!accept(node, frame)) {
                return;
            }
            if (frame.kind() == Kind.JOINED) {
                join(node, frame.text());
                node.member.onJoined();
            } else if (!ofChild) {
                node.member.onFrame(frame);
            }
        }
        if (ofChild) {
            onBreak(nodes.get(frame.number()), node, frame.text(), frame.kind() == Kind.SILENT);
        }
    }

    @Override
    public void onBreak(Branch branch, String cause, boolean silent) {
        onBreak(nodes.get(branch.target.host()), null, cause, silent);
    }

    /** Cuts the hosts into runs of equal length. The first of a run is a child, and the rest lie below that. */
    private void plan(List<? extends Member> members, int from, int to, int fanOut, @Nullable Node parent) {
        for (int runs = Math.min(fanOut, to - from), first = from; runs > 0; runs--) {
            int end = first + Math.ceilDiv(to - first, runs);
            Node node = new Node(first, end, members.get(first), parent);
            nodes.add(node);
            siblingsOf(node).add(node);
            plan(members, first + 1, end, fanOut, node);
            first = end;
        }
    }

    private List<Node> siblingsOf(Node node) {
        return node.parent == null ? children : node.parent.children;
    }

    private static List<Node> withAllBelow(Node node) {
        List<Node> all = new ArrayList<>(List.of(node));
        for (int next = 0; next < all.size(); next++) {
            all.addAll(all.get(next).children);
        }
        return all;
    }

    private synchronized List<Branch> allBranches() {
        return List.copyOf(branches);
    }

    private static void sendTowards(Node node, Frame frame) {
        Node top = node;
        while (top.parent != null) {
            top = top.parent;
        }
        if (top.branch != null) {
            top.branch.send(frame);
        }
    }

    private synchronized boolean accept(Node node, Frame frame) {
        boolean next = !node.lost && node.ledger.accept(frame);
        if (next && frame.kind() != Kind.DATA && frame.kind() != Kind.TAKEN) {
            messages++;
        }
        node.leaving |= next && frame.kind() == Kind.LEAVING;
        return next;
    }

    private synchronized void join(Node node, String address) {
        node.joined = true;
        node.address = address;
        node.ways.clear();
        if (surviving) {
            node.ledger.send(new Frame(Kind.SURVIVE, 0));
        }
        List.copyOf(node.children).forEach(this::reach);
    }

    private void reach(Node node) {
        Way first = node.address.isEmpty() ? Way.START : Way.CALL;
        node.ways.add(first);
        if (first == Way.CALL) {
            node.ways.add(Way.START);
        }
        if (node.parent == null) {
            tryNextWay(node);
        } else {
            node.parent.ledger.send(target(node, first).toFrame(Kind.OPEN));
        }
    }

    private void takeOver(Node node) {
        siblingsOf(node).remove(node);
        node.parent = null;
        children.add(node);
    }

    private void tryNextWay(Node node) {
        if (!closed) {
            Branch branch = new Branch(target(node, node.ways.remove()), carriers, parcels, this);
            branches.add(branch);
            branch.start();
        }
    }

    private Target target(Node node, Way way) {
        boolean direct = node.parent == null;
        int limit = switch (way) {
            case START -> direct ? START_SECONDS : AGENTS_START_SECONDS;
            case CALL -> CALL_SECONDS;
            case BRIDGE -> BRIDGE_SECONDS;
        };
        String name = node.member.name();
        int timeout = node.member.timeoutSeconds();
        Shell shell = shells.on(name, timeout, direct);
        return new Target(node.host, node.end, name, way, shell, node.address, direct, timeout, limit);
    }

    private void onBreak(Node node, @Nullable Node reporter, String cause, boolean silent) {
        List<Node> lost = new ArrayList<>();
        SlurmStep started;
        String firstCause;
        synchronized (this) {
            if (closed || node.lost || (reporter != null && reporter.lost)) {
                return;
            }
            node.branch = null;
            if (reporter != null && node.joined && !silent && !node.leaving && adopt(node)) {
                // The fault may be the parent's: a host that goes down may end its ssh before its agent.
                node.broken = cause;
                return;
            } else if (!node.ways.isEmpty() && (!node.joined || mayRun(node))) {
                takeOver(node);
                tryNextWay(node);
                return;
            }
            lose(node, lost);
            started = step;
            firstCause = node.broken.isEmpty() ? cause : node.broken;
        }
        for (Node each : lost) {
            String name = each.member.name();
            String why =
                    each.equals(node) ? firstCause : "it was reached through " + node.member.name() + ", which is lost";
            String explained = started == null || !each.equals(node) ? why : started.explain(name, why);
            synchronized (each.delivery) {
                each.member.onLost(explained);
            }
        }
    }

    /** Adds it, and those below it that cannot be adopted. */
    private void lose(Node node, List<Node> lost) {
        node.lost = true;
        lost.add(node);
        siblingsOf(node).remove(node);
        for (Node child : List.copyOf(node.children)) {
            if (!adopt(child)) {
                lose(child, lost);
            }
        }
    }

    /** Returns whether there is any hope. */
    private boolean adopt(Node node) {
        boolean waits = surviving && released && !node.address.isEmpty() && mayRun(node);
        if (waits) {
            node.ways.addAll(step == null ? List.of(Way.BRIDGE) : List.of(Way.CALL, Way.BRIDGE));
            takeOver(node);
            tryNextWay(node);
        }
        return waits;
    }

    private boolean mayRun(Node node) {
        return step == null || step.runsOn(node.member.name());
    }
}
