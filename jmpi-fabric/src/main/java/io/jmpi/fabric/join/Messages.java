package io.jmpi.fabric.join;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** A message is a list of parts, each after its length. Once the key is proved, the first part is a round, or {@link #FAILURE}. */
public final class Messages {
    /** The text of a failure follows, where a round has its values. */
    static final int FAILURE = -1;

    private Messages() {}

    public static byte[] pack(List<byte[]> parts) {
        int length = 0;
        for (byte[] part : parts) {
            length += Integer.BYTES + part.length;
        }
        ByteBuffer message = ByteBuffer.allocate(length);
        for (byte[] part : parts) {
            message.putInt(part.length).put(part);
        }
        return message.array();
    }

    public static List<byte[]> unpack(byte[] bytes, int least) throws ProtocolException {
        List<byte[]> parts = new ArrayList<>();
        ByteBuffer message = ByteBuffer.wrap(bytes);
        while (message.hasRemaining()) {
            int length = message.remaining() < Integer.BYTES ? -1 : message.getInt();
            require(length >= 0 && length <= message.remaining());
            parts.add(new byte[length]);
            message.get(parts.getLast());
        }
        require(parts.size() >= least);
        return parts;
    }

    public static byte[] ofRound(int round, List<byte[]> values) {
        List<byte[]> parts = new ArrayList<>(values);
        parts.addFirst(bytes(round));
        return pack(parts);
    }

    static byte[] ofFailure(String text) {
        return ofRound(FAILURE, List.of(bytes(text)));
    }

    public static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    public static byte[] bytes(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }

    public static String text(byte[] part) {
        return new String(part, UTF_8);
    }

    public static int number(byte[] part) throws ProtocolException {
        require(part.length == Integer.BYTES);
        return ByteBuffer.wrap(part).getInt();
    }

    public static void require(boolean sound) throws ProtocolException {
        if (!sound) {
            throw new ProtocolException("it is not a rank of jmpi");
        }
    }
}
