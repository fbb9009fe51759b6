package io.jmpi.core.bootstrap;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Published names as files, {@code jmpi-OWNER-name-HASH}. A port lets its reader in and anyone may write to the folder, so
 * only files count that are this user's alone.
 */
public final class NameFiles implements NameStore {
    private static final int HASH_BYTES = 16;
    private static final int LONGEST_FILE = 1 << 18;

    private final Path folder;
    private final String prefix;

    /** The owner is the job's id. */
    public NameFiles(Path folder, String owner) {
        this.folder = folder;
        this.prefix = "jmpi-" + owner + "-name-";
    }

    @Override
    public void add(String name, String port) {
        Path file = fileOf(name);
        try {
            // It makes way, if a rank that has died left the name behind.
            read(file, name);
            Path draft = Files.createTempFile(folder, prefix, ".new");
            try {
                Files.writeString(draft, NameRecord.ofThisProcess(name, port).text());
                // Unlike a move, a link never replaces the file of a rank that was quicker.
                Files.createLink(file, draft);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (FileAlreadyExistsException _) {
            throw new MpiException(ErrorClass.NAME, "this job has published the name \"" + name + "\" already");
        } catch (IOException e) {
            throw failure("publish", name, e);
        }
    }

    @Override
    public boolean remove(String name, @Nullable String port) {
        Path file = fileOf(name);
        String published = read(file, name);
        try {
            return published != null && (port == null || port.equals(published)) && Files.deleteIfExists(file);
        } catch (IOException e) {
            throw failure("unpublish", name, e);
        }
    }

    @Override
    public @Nullable String find(String name) {
        String own = read(fileOf(name), name);
        if (own != null) {
            return own;
        }
        List<String> ports = new ArrayList<>();
        try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "jmpi-*-name-" + hash(name))) {
            for (Path file : files) {
                String port = read(file, name);
                if (port != null) {
                    ports.add(port);
                }
            }
        } catch (IOException | DirectoryIteratorException e) {
            throw failure("look up", name, e);
        }
        if (ports.size() > 1) {
            throw new MpiException(
                    ErrorClass.NAME,
                    "the name \"" + name + "\" is ambiguous: " + ports.size() + " other jobs have published it in "
                            + folder);
        }
        return ports.isEmpty() ? null : ports.getFirst();
    }

    /** The port. Null for a file that is missing or not to be trusted, or stale: then it is removed. */
    private static @Nullable String read(Path file, String name) {
        try {
            PosixFileAttributes attributes = Files.readAttributes(file, PosixFileAttributes.class, NOFOLLOW_LINKS);
            if (!attributes.isRegularFile()
                    || !attributes.owner().equals(ownUser())
                    || !PosixFilePermissions.toString(attributes.permissions()).endsWith("------")) {
                return null;
            }
            NameRecord content;
            try (InputStream in = Files.newInputStream(file, NOFOLLOW_LINKS)) {
                content = NameRecord.parse(new String(in.readNBytes(LONGEST_FILE), UTF_8));
            }
            if (content != null && content.isStale()) {
                Files.deleteIfExists(file);
                return null;
            }
            return content != null && content.name().equals(name) ? content.port() : null;
        } catch (IOException _) {
            return null;
        }
    }

    private static UserPrincipal ownUser() throws IOException {
        Path process = Path.of("/proc/self");
        return Files.exists(process)
                ? Files.getOwner(process)
                : process.getFileSystem()
                        .getUserPrincipalLookupService()
                        .lookupPrincipalByName(System.getProperty("user.name"));
    }

    private Path fileOf(String name) {
        return folder.resolve(prefix + hash(name));
    }

    private static String hash(String name) {
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256").digest(name.getBytes(UTF_8)), 0, HASH_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JDK has SHA-256", e);
        }
    }

    private MpiException failure(String action, String name, Exception cause) {
        return new MpiException(
                ErrorClass.NAME,
                "cannot " + action + " the name \"" + name + "\" in " + folder + " (jmpi.names.directory): " + cause,
                cause);
    }
}
