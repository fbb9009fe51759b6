package io.jmpi.core.bootstrap;

import io.jmpi.Spawn;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;

/** What {@link JobControl#spawn} sends to the launcher, which checks it. */
public record SpawnRequest(List<Spawn> programs, String port, String classPath, Map<String, String> settings) {
    List<String> toWords() {
        List<String> words = new ArrayList<>(List.of(port, classPath));
        add(settings, words);
        for (Spawn program : programs) {
            String mainClass = program.mainClass();
            Path folder = program.folder();
            words.add(Integer.toString(program.ranks()));
            add(mainClass == null ? List.of() : List.of(mainClass), words);
            add(program.arguments(), words);
            add(program.hosts(), words);
            add(program.options(), words);
            add(program.environment(), words);
            words.add(folder == null ? "" : folder.toAbsolutePath().toString());
        }
        return words;
    }

    /** Throws {@link IllegalArgumentException} or {@link java.util.NoSuchElementException} for other words. */
    public static SpawnRequest fromWords(Iterator<String> words) {
        String port = words.next();
        String classPath = words.next();
        Map<String, String> settings = map(words);
        List<Spawn> programs = new ArrayList<>();
        while (words.hasNext()) {
            int ranks = Integer.parseInt(words.next());
            List<String> mainClass = list(words);
            List<String> arguments = list(words);
            List<String> hosts = list(words);
            List<String> options = list(words);
            Map<String, String> environment = map(words);
            String folder = words.next();
            programs.add(new Spawn(
                    ranks,
                    mainClass.isEmpty() ? null : mainClass.getFirst(),
                    arguments,
                    hosts,
                    options,
                    environment,
                    folder.isEmpty() ? null : Path.of(folder)));
        }
        return new SpawnRequest(programs, port, classPath, settings);
    }

    private static void add(List<String> list, List<String> words) {
        words.add(Integer.toString(list.size()));
        words.addAll(list);
    }

    private static void add(Map<String, String> map, List<String> words) {
        words.add(Integer.toString(map.size()));
        for (Map.Entry<String, String> entry : map.entrySet()) {
            words.add(entry.getKey());
            words.add(entry.getValue());
        }
    }

    private static List<String> list(Iterator<String> words) {
        List<String> list = new ArrayList<>();
        for (int left = Integer.parseInt(words.next()); left > 0; left--) {
            list.add(words.next());
        }
        return list;
    }

    private static Map<String, String> map(Iterator<String> words) {
        Map<String, String> map = new HashMap<>();
        for (int left = Integer.parseInt(words.next()); left > 0; left--) {
            map.put(words.next(), words.next());
        }
        return map;
    }
}
