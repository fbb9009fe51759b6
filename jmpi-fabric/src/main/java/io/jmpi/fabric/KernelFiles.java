package io.jmpi.fabric;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** Reads {@code /proc} and {@code /sys}. What the kernel does not have is empty. */
final class KernelFiles {
    static final KernelFiles HOST = new KernelFiles(new File("/"));

    private final File root;

    KernelFiles(File root) {
        this.root = root;
    }

    /** Sorted. */
    List<String> list(String folder) {
        String[] names = new File(root, folder).list();
        if (names == null) {
            return List.of();
        }
        Arrays.sort(names);
        return List.of(names);
    }

    /** Without the blanks around it. */
    String read(String file) {
        try (InputStream in = new FileInputStream(new File(root, file))) {
            return new String(in.readNBytes(1 << 16), StandardCharsets.UTF_8).strip();
        } catch (IOException e) {
            return "";
        }
    }

    /** The word after a label. */
    String field(String file, String label) {
        String text = read(file);
        int at = text.indexOf(label);
        String rest = at < 0 ? "" : text.substring(at + label.length()).stripLeading();
        int end = 0;
        while (end < rest.length() && !Character.isWhitespace(rest.charAt(end))) {
            end++;
        }
        return rest.substring(0, end);
    }

    /** The whole part of the number with which a file starts. */
    int number(String file, int otherwise) {
        try {
            return (int) Double.parseDouble(field(file, ""));
        } catch (NumberFormatException e) {
            return otherwise;
        }
    }

    boolean isWritable(String file) {
        return new File(root, file).canWrite();
    }
}
