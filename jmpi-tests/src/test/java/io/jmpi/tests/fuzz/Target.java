package io.jmpi.tests.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.jmpi.fabric.PacketTarget;
import io.jmpi.tests.support.Checkout;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The parsers that are fuzzed. */
enum Target {
    FRAMES,
    PACKETS,
    PMI,
    CODEC,
    HOSTFILE,
    NODELIST;

    /** False if the parser gave its declared error. Whatever this throws is a fault. */
    boolean accepts(byte[] input) {
        return switch (this) {
            case FRAMES -> FrameTarget.accepts(input);
            case PACKETS -> PacketTarget.accepts(input);
            case PMI -> PmiTarget.accepts(input);
            case CODEC -> CodecTarget.accepts(input);
            case HOSTFILE -> HostTargets.acceptsHostfile(input);
            case NODELIST -> HostTargets.acceptsNodeList(input);
        };
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The inputs that must be accepted, or those that must be refused. A line is the verdict and URL-encoded bytes. */
    List<byte[]> corpus(boolean accepted) throws IOException {
        String verdict = accepted ? "accept " : "refuse ";
        List<byte[]> inputs = new ArrayList<>(this == CODEC && accepted ? CodecTarget.samples() : List.of());
        for (String line :
                Files.readAllLines(Checkout.root().resolve("jmpi-tests/src/test/corpus/" + label() + ".txt"))) {
            if (line.startsWith(verdict)) {
                inputs.add(URLDecoder.decode(line.substring(verdict.length()), ISO_8859_1)
                        .getBytes(ISO_8859_1));
            }
        }
        return inputs;
    }

    List<byte[]> corpus() throws IOException {
        List<byte[]> inputs = corpus(true);
        inputs.addAll(corpus(false));
        return inputs;
    }
}
