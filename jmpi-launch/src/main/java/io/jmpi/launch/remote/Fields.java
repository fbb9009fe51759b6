package io.jmpi.launch.remote;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The content of a frame as words that end in NUL, which no argument, variable or file name can hold. */
final class Fields {
    private Fields() {}

    static final class Writer {
        private final StringBuilder text = new StringBuilder();

        Writer add(Object... values) {
            for (Object value : values) {
                if (value.toString().indexOf('\0') >= 0) {
                    throw new IllegalArgumentException("an argument or a variable holds a NUL character");
                }
                text.append(value).append('\0');
            }
            return this;
        }

        Writer addList(Collection<String> words) {
            return add(words.size()).add(words.toArray());
        }

        void addMap(Map<String, String> map) {
            add(map.size());
            map.forEach((name, value) -> add(name, value));
        }

        byte[] bytes() {
            return text.toString().getBytes(StandardCharsets.UTF_8);
        }
    }

    static final class Reader {
        private final Iterator<String> words;

        Reader(Frame frame) {
            words = List.of(frame.text().split("\0", -1)).iterator();
        }

        String word() {
            return words.next();
        }

        int number() {
            return Integer.parseInt(word());
        }

        boolean flag() {
            return Boolean.parseBoolean(word());
        }

        /** Null for an empty word. */
        @Nullable
        String optional() {
            String word = word();
            return word.isEmpty() ? null : word;
        }

        List<String> list() {
            List<String> list = new ArrayList<>();
            for (int left = number(); left > 0; left--) {
                list.add(word());
            }
            return list;
        }

        Map<String, String> map() {
            Map<String, String> map = new HashMap<>();
            for (int left = number(); left > 0; left--) {
                map.put(word(), word());
            }
            return map;
        }
    }
}
