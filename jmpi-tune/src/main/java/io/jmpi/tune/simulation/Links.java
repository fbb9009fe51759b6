package io.jmpi.tune.simulation;

import io.jmpi.tune.topology.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The links of one run, made when first used: the channels, and then four for each CPU. */
final class Links {
    private static final List<String> OF_A_CPU = List.of("port out", "port in", "memory out", "memory in");
    private static final int PORT_OUT = 0;
    private static final int PORT_IN = 1;
    private static final int MEMORY_OUT = 2;
    private static final int MEMORY_IN = 3;

    private final Network network;
    private final int channelCount;
    private final @Nullable Link[] links;

    Links(Network network) {
        this.network = network;
        channelCount = network.topology().channels().size();
        links = new Link[channelCount + OF_A_CPU.size() * network.topology().cpus()];
    }

    /** All that a message between two CPUs loads, if it takes these channels. */
    Link[] between(int fromCpu, int toCpu, int[] channels) {
        if (channels.length == 0) {
            double rate = network.costs().memoryBandwidth();
            return new Link[] {ofCpu(fromCpu, MEMORY_OUT, rate), ofCpu(toCpu, MEMORY_IN, rate)};
        }
        double rate = network.costs().bandwidth();
        Link[] way = new Link[channels.length + (network.allPorts() ? 0 : 2)];
        for (int hop = 0; hop < channels.length; hop++) {
            way[hop] = link(channels[hop], network.rateOf(channels[hop]));
        }
        if (!network.allPorts()) {
            way[channels.length] = ofCpu(fromCpu, PORT_OUT, rate);
            way[channels.length + 1] = ofCpu(toCpu, PORT_IN, rate);
        }
        return way;
    }

    private Link ofCpu(int cpu, int kind, double capacity) {
        return link(channelCount + OF_A_CPU.size() * cpu + kind, capacity);
    }

    private Link link(int number, double capacity) {
        Link link = links[number];
        if (link == null) {
            link = new Link(capacity);
            links[number] = link;
        }
        return link;
    }

    /** The busiest first. */
    List<Prediction.Load> loads() {
        List<Prediction.Load> loads = new ArrayList<>();
        for (int number = 0; number < links.length; number++) {
            Link link = links[number];
            if (link != null && link.bytes > 0) {
                loads.add(new Prediction.Load(name(number), link.bytes, link.messages, link.bytes / link.capacity));
            }
        }
        loads.sort(Comparator.comparingDouble(Prediction.Load::seconds).reversed());
        return List.copyOf(loads);
    }

    private String name(int number) {
        if (number < channelCount) {
            Topology.Channel channel = network.topology().channels().get(number);
            return channel.from() + " -> " + channel.to();
        }
        int ofCpus = number - channelCount;
        return "CPU " + ofCpus / OF_A_CPU.size() + " " + OF_A_CPU.get(ofCpus % OF_A_CPU.size());
    }
}
