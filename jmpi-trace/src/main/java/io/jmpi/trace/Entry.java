package io.jmpi.trace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteOrder;
import java.util.Arrays;

/** One record in the making. It belongs to one thread, which reuses it. */
public final class Entry {
    private static final boolean LITTLE_ENDIAN = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);

    /** The bytes, the first in the lowest bits. As words they reach the file by stores that a rank has compiled already. */
    private long[] words = new long[16];

    private byte check;
    int length;

    public Entry begin(int kind) {
        length = 0;
        check = 0;
        add(kind);
        return this;
    }

    public Entry put(long number) {
        addDigits((number << 1) ^ (number >> 63));
        return this;
    }

    /** Not a loop: the JIT would optimise that within a job's first second, on the rank's own core. */
    private void addDigits(long rest) {
        if (rest >>> 7 == 0) {
            add((int) rest);
        } else {
            add((int) rest | 0x80);
            addDigits(rest >>> 7);
        }
    }

    public Entry put(String text) {
        byte[] encoded = text.getBytes(UTF_8);
        int kept = Math.min(encoded.length, TraceFormat.MOST_TEXT_BYTES);
        put(kept);
        for (int i = 0; i < kept; i++) {
            add(encoded[i]);
        }
        return this;
    }

    /** Adds the check byte. */
    void seal() {
        add(check);
    }

    private void add(int lowByte) {
        int word = length / Long.BYTES;
        int shift = length++ % Long.BYTES * Byte.SIZE;
        if (word == words.length) {
            words = Arrays.copyOf(words, 2 * word);
        }
        words[word] = (shift == 0 ? 0 : words[word]) | (lowByte & 0xFFL) << shift;
        check = TraceFormat.check(check, lowByte);
    }

    /** Eight bytes from a multiple of eight on, in this machine's order. Those past the end are zero. */
    long wordAt(int offset) {
        return inNativeOrder(words[offset / Long.BYTES]);
    }

    /** The first word, with a zero for the record's kind. */
    long firstWordWithoutKind() {
        return inNativeOrder(words[0] & ~0xFFL);
    }

    private static long inNativeOrder(long word) {
        return LITTLE_ENDIAN ? word : Long.reverseBytes(word);
    }
}
