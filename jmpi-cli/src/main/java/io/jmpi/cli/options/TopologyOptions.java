package io.jmpi.cli.options;

import io.jmpi.tune.topology.Connectivity;
import io.jmpi.tune.topology.Topologies;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that describe a network. Bad values throw {@link IllegalArgumentException} or {@link IOException}. */
public final class TopologyOptions {
    @Option(
            names = "--topology",
            required = true,
            paramLabel = "FILE|NAME",
            description = "A file of links, or a name: ring:16, mesh:4x4, torus:8x8, hypercube:64, octagon,"
                    + " spidergon:16, petersen, heawood, kautz:36, random:ROUTERS,DEGREE,SEED, fattree:ARITY,LEVELS.")
    private String nameOrFile = "";

    @Option(names = "--cpus-per-router", paramLabel = "N", description = "CPU c is on router c / N. Default: 1.")
    private int cpusPerRouter = 1;

    @Option(
            names = "--failed-links",
            split = ",",
            paramLabel = "LINK",
            description = "Links to leave out: 0-1 for both directions, '0->1' for one.")
    private List<String> failedLinks = new ArrayList<>();

    /** The network, in which every CPU reaches every other. */
    public Topology topology() throws IOException {
        Topology topology = possiblyDisconnected();
        Connectivity.require(topology);
        return topology;
    }

    public Topology possiblyDisconnected() throws IOException {
        return Topologies.of(nameOrFile, cpusPerRouter, failedLinks);
    }

    public boolean isReadFrom(Path file) throws IOException {
        return Topologies.isFile(nameOrFile) && Files.exists(file) && Files.isSameFile(file, Path.of(nameOrFile));
    }
}
