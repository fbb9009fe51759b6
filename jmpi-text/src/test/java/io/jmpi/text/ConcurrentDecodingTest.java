package io.jmpi.text;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.lang.reflect.Field;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.XmlStreamReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class ConcurrentDecodingTest {
    /** Only a JVM's first decoding sorts the library's table of marks, so each round puts it out of order again. */
    @Test
    @Timeout(60)
    void twoThreadsMayBeTheFirstToDecode() throws Exception {
        Field table = XmlStreamReader.class.getDeclaredField("BOMS");
        table.setAccessible(true);
        ByteOrderMark[] marks = (ByteOrderMark[]) table.get(null);
        byte[] bytes = "text".getBytes(StandardCharsets.UTF_16);
        AtomicInteger arrived = new AtomicInteger();
        Callable<String> decode = () -> {
            arrived.incrementAndGet();
            for (int spins = 0; arrived.get() % 2 != 0 && spins < 10_000; spins++) {
                Thread.onSpinWait();
            }
            return TextFiles.decode(Path.of("file"), bytes);
        };
        try (ExecutorService threads = Executors.newFixedThreadPool(2)) {
            for (int round = 0; round < 5000; round++) {
                Arrays.sort(marks, Comparator.comparing(ByteOrderMark::getCharsetName));
                for (Future<String> text : threads.invokeAll(List.of(decode, decode))) {
                    assertEquals("text", text.get());
                }
            }
        }
    }
}
