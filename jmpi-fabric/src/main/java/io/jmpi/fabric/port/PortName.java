package io.jmpi.fabric.port;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;

/** What a caller needs, written as {@code jmpi-port/ADDRESS,ADDRESS/PORT/SECRET}. The secret is last, so a name that is cut shows it. */
final class PortName {
    private static final String PREFIX = "jmpi-port";
    private static final int SECRET_BYTES = 16;
    private static final int MOST_CHARACTERS = 999;

    final List<InetAddress> hosts;
    final int port;
    final byte[] secret;

    private PortName(List<InetAddress> hosts, int port, byte[] secret) {
        this.hosts = hosts;
        this.port = port;
        this.secret = secret;
    }

    static PortName fresh(List<InetAddress> hosts, int port) {
        byte[] secret = new byte[SECRET_BYTES];
        new SecureRandom().nextBytes(secret);
        return new PortName(hosts, port, secret);
    }

    /** Looks up no host. Its error does not repeat the text, which may hold most of a secret. */
    static PortName parse(String text) {
        String name = text.trim(); // NULs too
        String[] parts = name.split("/", -1);
        if (name.length() > MOST_CHARACTERS || parts.length != 4 || !parts[0].equals(PREFIX)) {
            throw malformed();
        }
        try {
            List<InetAddress> hosts = Arrays.stream(parts[1].split(",", -1))
                    .map(InetAddress::ofLiteral)
                    .toList();
            int port = Integer.parseInt(parts[2]);
            byte[] secret = HexFormat.of().parseHex(parts[3]);
            if (port < 1 || port > 0xFFFF || secret.length != SECRET_BYTES) {
                throw malformed();
            }
            return new PortName(hosts, port, secret);
        } catch (IllegalArgumentException _) {
            throw malformed();
        }
    }

    private static MpiException malformed() {
        return new MpiException(
                ErrorClass.PORT,
                "this is not the name of a port, or not all of it. Pass it on as the accepting job got it: it starts with \""
                        + PREFIX + "/\"");
    }

    String text() {
        return String.join(
                "/", PREFIX, hosts(","), Integer.toString(port), HexFormat.of().formatHex(secret));
    }

    /** For messages. */
    String place() {
        return "port " + port + " of " + hosts(" or ");
    }

    boolean isLoopback() {
        return hosts.stream().allMatch(InetAddress::isLoopbackAddress);
    }

    /** Without their scopes, which mean nothing to another host. */
    private String hosts(String separator) {
        return hosts.stream()
                .map(host -> host.getHostAddress().replaceFirst("%.*", ""))
                .collect(Collectors.joining(separator));
    }
}
