package io.jmpi.bench.compare;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The one-way time of libfabric's own fi_pingpong, on the provider and kind of endpoint that jmpi uses for TCP. */
record FabricFloor(Path program, Children children, Loopback loopback) implements Column.Meter {
    /** Server and client must share one namespace. The client fails until the server listens. */
    private static final String PAIR = """
            "$@" >/dev/null & server=$!
            trap 'kill $server 2>/dev/null' EXIT
            trap 'exit 1' INT TERM
            tries=0
            until said=$("$@" 127.0.0.1 2>&1); do
              tries=$((tries + 1))
              if [ $tries -ge 50 ] || ! kill -0 $server 2>/dev/null; then echo "$said" >&2; exit 1; fi
              sleep 0.1
            done
            wait $server
            trap - EXIT
            echo "$said"
            """;

    /** It has no warm-up and times the making of its connection, so only a long run counts. */
    private static final double LEAST_MICROS = 500_000;

    @Override
    public double measure(Row row) throws IOException {
        long trips = 100;
        while (true) {
            double micros = oneWayMicros(row.bytes(), trips);
            double total = 2 * trips * micros;
            if (total >= LEAST_MICROS) {
                return micros;
            }
            trips = (long) (trips * Math.clamp(1.5 * LEAST_MICROS / total, 2, 200));
        }
    }

    private double oneWayMicros(int bytes, long trips) throws IOException {
        List<String> command = List.of(
                "sh",
                "-c",
                PAIR,
                "sh",
                program.toString(),
                "-p",
                "tcp",
                "-e",
                "rdm",
                "-m",
                "tagged",
                "-S",
                String.valueOf(bytes),
                "-I",
                String.valueOf(trips));
        String output = children.run(loopback.around(command), Map.of("LC_ALL", "C"));
        List<List<String>> lines = output.lines()
                .map(line -> List.of(line.strip().split("\\s+", -1)))
                .toList();
        for (int i = 0; i + 1 < lines.size(); i++) {
            int place = lines.get(i).indexOf("usec/xfer");
            List<String> figures = lines.get(i + 1);
            if (place >= 0 && place < figures.size() && figures.get(place).matches("(?=.*[1-9])\\d+\\.\\d+")) {
                return Double.parseDouble(figures.get(place));
            }
        }
        throw new IOException("it printed no time");
    }
}
