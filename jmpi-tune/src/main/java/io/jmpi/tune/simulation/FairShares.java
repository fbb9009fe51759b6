package io.jmpi.tune.simulation;

import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the rates of flows max-min fair. They are so exactly if each flow has a bottleneck: a full link on which no
 * flow is faster. After a change, only the flows next to it are opened and solved, in what the others leave. Any other
 * flow that then breaks the condition is opened too, until none does, so the work follows the reach of the change.
 */
final class FairShares {
    private static final double TOLERANCE = 1e-7;

    /** A link's passage through the heap, in looks at a flow. */
    private static final int LINK_WORK = 16;

    private final Clock clock;
    private final List<Flow> open = new ArrayList<>();
    private final List<Flow> ending = new ArrayList<>();
    private final List<Link> touched = new ArrayList<>();
    private final List<Link> changed = new ArrayList<>();
    private final Heap<Link> tightest = new Heap<>();
    private long pass = 1;
    private long work;
    private int unsettled;

    FairShares(Clock clock) {
        this.clock = clock;
    }

    /** How often a flow was looked at on a link: a measure of effort that is the same on every machine. */
    long work() {
        return work;
    }

    void start(long bytes, Link[] links, Runnable atEnd) {
        Flow flow = new Flow(links, bytes, atEnd);
        for (Link link : links) {
            link.flows.add(flow);
            link.bytes += bytes;
            link.messages++;
            if (link.flows.size() > 1) {
                note(link, changed);
            }
        }
        open(flow);
    }

    private void wakeBy(Link link, double time) {
        if (time < link.due) {
            if (link.alarm == null) {
                link.alarm = new Clock.Alarm(() -> endDueFlows(link));
            }
            link.due = time;
            clock.set(link.alarm, time);
        }
    }

    private void endDueFlows(Link link) {
        double next = Double.POSITIVE_INFINITY;
        for (Flow flow : link.flows) {
            if (flow.bottleneck == link && clock.isDue(flow.end)) {
                ending.add(flow);
            } else if (flow.bottleneck == link) {
                next = Math.min(next, flow.end);
            }
        }
        link.due = Double.POSITIVE_INFINITY;
        wakeBy(link, next);
        for (Flow flow : ending) {
            remove(flow);
            flow.atEnd.run();
        }
        ending.clear();
    }

    private void remove(Flow flow) {
        for (Link link : flow.links) {
            link.flows.remove(flow);
            if (!link.flows.isEmpty()) {
                note(link, changed);
            }
        }
    }

    /**
     * Brings rates and ends up to date with the flows that have started or ended. After {@code many} changes it opens every flow
     * in their reach at once, which is cheaper than finding the few that keep their rates.
     */
    void update(boolean many) {
        for (Link link : changed) {
            for (Flow flow : link.flows) {
                if (flow.bottleneck == link) {
                    open(flow);
                }
            }
        }
        changed.clear();
        if (many) {
            openAllInReach();
        }
        for (int solved = 0; solved < open.size(); ) {
            solved = open.size();
            releaseOpenFlows();
            fill();
            openUnfairFlows();
        }
        for (Flow flow : open) {
            flow.open = false;
            flow.adoptRate(clock.now());
            wakeBy(flow.bottleneck, flow.end);
        }
        open.clear();
        pass++;
    }

    private void openAllInReach() {
        pass++;
        for (int i = 0; i < open.size(); i++) {
            for (Link link : open.get(i).links) {
                if (link.pass != pass) {
                    link.pass = pass;
                    link.flows.forEach(this::open);
                }
            }
        }
    }

    private void releaseOpenFlows() {
        pass++;
        touched.clear();
        unsettled = 0;
        // A flow's links have one capacity, so one that it has to itself holds it back only if all do.
        for (Flow flow : open) {
            flow.settled = true;
            for (Link link : flow.links) {
                if (link.flows.size() > 1) {
                    flow.settled = false;
                    note(link, touched);
                }
            }
            if (flow.settled) {
                flow.rate = flow.links[0].capacity;
                flow.bottleneck = flow.links[0];
            } else {
                unsettled++;
            }
        }
        for (Link link : touched) {
            link.spare = link.capacity;
            link.unsettled = 0;
            link.fastest = 0;
            work += LINK_WORK + link.flows.size();
            for (Flow flow : link.flows) {
                if (flow.open) {
                    link.unsettled++;
                } else {
                    link.spare -= flow.rate;
                }
            }
            tightest.put(link, share(link));
        }
    }

    /** The link that offers least settles its flows. Offers only grow, so a stale key is mended when it comes up. */
    private void fill() {
        while (unsettled > 0) {
            double offered = tightest.leastKey();
            Link link = tightest.take();
            if (link.unsettled == 0) {
                continue;
            }
            double share = share(link);
            if (share > offered * (1 + TOLERANCE / 100)) {
                tightest.put(link, share);
                continue;
            }
            unsettled -= link.unsettled;
            for (Flow flow : link.flows) {
                if (flow.open && !flow.settled) {
                    settle(flow, link, share);
                }
            }
        }
        tightest.clear();
    }

    private static void settle(Flow flow, Link bottleneck, double rate) {
        flow.settled = true;
        flow.rate = rate;
        flow.bottleneck = bottleneck;
        for (Link link : flow.links) {
            link.spare -= rate;
            link.unsettled--;
            link.fastest = Math.max(link.fastest, rate);
        }
    }

    private void openUnfairFlows() {
        for (Link link : touched) {
            boolean full = link.spare <= link.capacity * TOLERANCE;
            double slowestHeld = Double.POSITIVE_INFINITY;
            for (int i = 0; full && i < link.flows.size(); i++) {
                Flow flow = link.flows.get(i);
                if (flow.open && flow.bottleneck == link) {
                    slowestHeld = Math.min(slowestHeld, flow.rate);
                }
            }
            for (Flow flow : link.flows) {
                boolean tooFast = flow.rate > slowestHeld * (1 + TOLERANCE);
                boolean tooSlow = flow.bottleneck == link && (!full || link.fastest > flow.rate * (1 + TOLERANCE));
                if (tooFast || tooSlow) {
                    open(flow);
                }
            }
        }
    }

    private static double share(Link link) {
        return Math.max(0, link.spare) / link.unsettled;
    }

    private void open(Flow flow) {
        if (!flow.open) {
            flow.open = true;
            open.add(flow);
        }
    }

    private void note(Link link, List<Link> list) {
        if (link.pass != pass) {
            link.pass = pass;
            list.add(link);
        }
    }
}
