package io.jmpi.tune.topology;

import io.jmpi.text.HeapShortage;
import io.jmpi.text.TextFiles;
import io.jmpi.tune.topology.Topology.Channel;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** A network with one link on each line. */
final class TopologyFile {
    private static final int LARGEST_MIB = 16;
    private static final Pattern BLANK = Pattern.compile("[\\h\\s]*+");

    private TopologyFile() {}

    static Wiring read(Path file) throws IOException {
        try {
            return parse(file);
        } catch (OutOfMemoryError e) {
            throw HeapShortage.reading(file, e);
        }
    }

    private static Wiring parse(Path file) throws IOException {
        List<Channel> channels = new ArrayList<>();
        List<String> lines = TextFiles.lines(file, LARGEST_MIB);
        for (int index = 0; index < lines.size(); index++) {
            String line = lines.get(index);
            int comment = line.indexOf('#');
            String link = comment < 0 ? line : line.substring(0, comment);
            try {
                if (!BLANK.matcher(link).matches()) {
                    channels.addAll(LinkText.channels(link));
                }
            } catch (IllegalArgumentException e) {
                throw new IOException(file + ", line " + (index + 1) + ": " + e.getMessage(), e);
            }
        }
        int highest = channels.stream()
                .mapToInt(channel -> Math.max(channel.from(), channel.to()))
                .max()
                .orElseThrow(() -> new IOException(file + " lists no links"));
        Wiring wiring = new Wiring(highest + 1L);
        channels.forEach(channel -> wiring.channel(channel.from(), channel.to()));
        return wiring;
    }
}
