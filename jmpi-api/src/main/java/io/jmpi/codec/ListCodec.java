package io.jmpi.codec;

import io.jmpi.Codec;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lists whose elements have a codec. */
public final class ListCodec<T extends @Nullable Object> implements Codec<List<T>> {
    private final Codec<T> elements;

    private ListCodec(Codec<T> elements) {
        this.elements = elements;
    }

    /** The standard codec takes the list whole, and so names each class once. */
    public static <T extends @Nullable Object> Codec<List<T>> of(Codec<T> elements) {
        return elements instanceof StandardCodec<T> standard ? standard.ofLists() : new ListCodec<>(elements);
    }

    @Override
    public void encode(List<T> list, OutputStream out) throws IOException {
        Sink sink = new Sink(out);
        sink.putCount(list.size());
        try {
            for (T element : list) {
                sink.putArray(Bulk.BYTES, Nested.encode(elements, element));
            }
        } catch (Refusal e) {
            throw e.complete();
        }
        sink.flush();
    }

    @Override
    public List<T> decode(InputStream in, long length) throws IOException {
        Source source = new Source(in, length);
        List<T> list = new ArrayList<>();
        try {
            for (int left = source.getLength(1); left > 0; left--) {
                list.add(Nested.decode(elements, source));
            }
        } catch (Refusal e) {
            throw e.complete();
        }
        return list;
    }
}
