package io.jmpi.launch.remote;

import io.jmpi.launch.Program;
import io.jmpi.launch.RankSpec;
import io.jmpi.launch.host.HostPlan;
import io.jmpi.launch.remote.Frame.Kind;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/** The launcher's half of staging: it finds the files of a host's programs, and sends those that a child asks for. */
final class Shipment implements Branch.Parcels {
    private static final int CHUNK_BYTES = 1 << 16;

    /** By class path entry, so that a job of many ranks and hosts looks at each file once. */
    private final Map<String, Set<Parcel>> known = new HashMap<>();

    /** The paths that a host may ask for. An agent passes on only what it has got itself. */
    private final Set<String> offered = ConcurrentHashMap.newKeySet();

    private final AtomicLong sentBytes = new AtomicLong();

    synchronized List<Parcel> parcelsOf(HostPlan plan, String launchersFolder) throws IOException {
        Set<Parcel> parcels = new LinkedHashSet<>();
        for (RankSpec rank : plan.ranks().values()) {
            if (rank.program() instanceof Program.Java java) {
                for (String entry : java.classPath()) {
                    parcels.addAll(parcelsOf(entry));
                }
            }
            Path executable = Depot.executableOf(rank, launchersFolder);
            if (executable != null && Files.isRegularFile(executable)) {
                // The host's own may have been built for it.
                parcels.add(new Parcel(executable.toString(), ""));
            }
        }
        parcels.forEach(parcel -> offered.add(parcel.path()));
        return new ArrayList<>(parcels);
    }

    @Override
    public void send(List<String> parcels, Link link) throws IOException, InterruptedException {
        for (String parcel : parcels) {
            if (!offered.contains(parcel)) {
                throw new IOException("it asks for " + parcel + ", which is no file of this job");
            }
            sentBytes.addAndGet(send(parcel, Path.of(parcel), link));
        }
    }

    long sentBytes() {
        return sentBytes.get();
    }

    /** Sends the files at or below {@code source} under the parcel's path, and returns their size. */
    static long send(String parcel, Path source, Link link) throws IOException, InterruptedException {
        Map<Path, BasicFileAttributes> files = Parcel.files(source);
        if (files == null) {
            throw new IOException("it lacks " + parcel + ", which is too large to copy: over " + Parcel.LIMITS);
        }
        long bytes = 0;
        for (Path file : files.keySet()) {
            Path name = Path.of(parcel).resolve(source.relativize(file));
            link.sendPaced(new Frame(Kind.FILE, Files.isExecutable(file) ? 1 : 0, name.toString()));
            try (InputStream in = Files.newInputStream(file)) {
                for (byte[] chunk = in.readNBytes(CHUNK_BYTES); chunk.length > 0; chunk = in.readNBytes(CHUNK_BYTES)) {
                    link.sendPaced(new Frame(Kind.CONTENT, 0, chunk));
                    bytes += chunk.length;
                }
            }
        }
        return bytes;
    }

    private Set<Parcel> parcelsOf(String entry) throws IOException {
        Set<Parcel> parcels = known.get(entry);
        if (parcels == null) {
            Set<Path> paths = new LinkedHashSet<>();
            if (entry.endsWith("/*")) {
                File[] files = new File(entry.substring(0, entry.length() - 1)).listFiles();
                for (File file : files == null ? new File[0] : files) {
                    if (file.getName().endsWith(".jar") || file.getName().endsWith(".JAR")) {
                        addWithReferences(file.toPath().normalize(), paths);
                    }
                }
            } else {
                addWithReferences(Path.of(entry).normalize(), paths);
            }
            parcels = new LinkedHashSet<>();
            for (Path path : paths) {
                parcels.add(Parcel.exact(path));
            }
            known.put(entry, parcels);
        }
        return parcels;
    }

    private static void addWithReferences(Path path, Set<Path> paths) {
        if (!Files.exists(path) || !paths.add(path) || !Files.isRegularFile(path)) {
            return;
        }
        try (JarFile jar = new JarFile(path.toFile(), false)) {
            Manifest manifest = jar.getManifest();
            String references =
                    manifest == null ? null : manifest.getMainAttributes().getValue(Attributes.Name.CLASS_PATH);
            for (String reference : references == null ? new String[0] : references.split(" ", -1)) {
                URI target = path.toUri().resolve(reference);
                if (!reference.isEmpty() && "file".equals(target.getScheme())) {
                    addWithReferences(Path.of(target).normalize(), paths);
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            // The JVM passes over a broken jar too.
        }
    }
}
