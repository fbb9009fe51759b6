package io.jmpi.launch.remote;

import io.jmpi.launch.host.Entropy;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * What the launcher and the agents of one world know each other by. An agent gets it on its standard input. On a
 * connection it is never sent: each end answers the other's challenge with an HMAC.
 */
final class JobSecret {
    private static final String ALGORITHM = "HmacSHA256";

    /** Of the key, of a challenge and of an answer. */
    private static final int BYTES = 32;

    private final byte[] key;

    /** A new one. */
    JobSecret() throws IOException {
        key = Entropy.bytes(BYTES);
    }

    JobSecret(Frame frame) {
        key = frame.bytes();
    }

    Frame toFrame(Kind kind) {
        return new Frame(kind, 0, key);
    }

    void proveAsCaller(Link link, String address) throws IOException {
        byte[] callers = challenge(link);
        byte[] listeners = receive(link);
        link.send(new Frame(Kind.PROOF, 0, answer("caller " + address, callers, listeners)));
        check(receive(link), answer("listener " + address, callers, listeners));
    }

    /** A stranger gets a challenge, and nothing that was made from the key. */
    void proveAsListener(Link link, String address) throws IOException {
        byte[] callers = receive(link);
        byte[] listeners = challenge(link);
        check(receive(link), answer("caller " + address, callers, listeners));
        link.send(new Frame(Kind.PROOF, 0, answer("listener " + address, callers, listeners)));
    }

    private static byte[] challenge(Link link) throws IOException {
        byte[] challenge = Entropy.bytes(BYTES);
        link.send(new Frame(Kind.PROOF, 0, challenge));
        return challenge;
    }

    private static byte[] receive(Link link) throws IOException {
        Frame frame = link.read(BYTES);
        if (frame.kind() != Kind.PROOF || frame.bytes().length != BYTES) {
            throw refusal();
        }
        return frame.bytes();
    }

    private static void check(byte[] given, byte[] expected) throws IOException {
        if (!MessageDigest.isEqual(given, expected)) {
            throw refusal();
        }
    }

    private static IOException refusal() {
        return new IOException("the other end is not of this job");
    }

    /** With the role and the address, an answer is of no use in the other direction, or at another agent. */
    private byte[] answer(String roleAndAddress, byte[] callers, byte[] listeners) throws IOException {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(new SecretKeySpec(key, ALGORITHM));
            mac.update(callers);
            mac.update(listeners);
            return mac.doFinal(roleAndAddress.getBytes(StandardCharsets.UTF_8));
        } catch (GeneralSecurityException e) {
            throw new IOException("this JDK lacks " + ALGORITHM, e);
        }
    }
}
