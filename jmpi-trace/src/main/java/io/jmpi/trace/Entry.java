package io.jmpi.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;

/** One record in the making. It belongs to one thread, which reuses it. */
public final class Entry {
    private static final int LONGEST_NUMBER = 10;

    byte[] bytes = new byte[96];
    int length;

    public Entry begin(int kind) {
        bytes[0] = (byte) kind;
        length = 1;
        return this;
    }

    public Entry put(long number) {
        if (length + LONGEST_NUMBER >= bytes.length) {
            bytes = Arrays.copyOf(bytes, 2 * bytes.length);
        }
        byte[] into = bytes;
        int at = length;
        long rest = (number << 1) ^ (number >> 63);
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            into[at++] = (byte) (rest | 0x80);
        }
        into[at] = (byte) rest;
        length = at + 1;
        return this;
    }

    public Entry put(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        int kept = Math.min(encoded.length, TraceFormat.MOST_TEXT_BYTES);
        put(kept);
        bytes = Arrays.copyOf(bytes, bytes.length + kept);
        System.arraycopy(encoded, 0, bytes, length, kept);
        length += kept;
        return this;
    }

    /** Adds the check byte, for which {@code put} has left room. */
    void seal() {
        byte check = 0;
        for (int i = 0; i < length; i++) {
            check = TraceFormat.check(check, bytes[i]);
        }
        bytes[length++] = check;
    }
}
