package io.jmpi.launch.remote;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ParcelTest {
    @Test
    void aFileOfTheSameSizeAndTimeIsNotTheSameFile(@TempDir Path folder) throws IOException {
        Path jar = folder.resolve("app.jar");
        Files.setLastModifiedTime(Files.writeString(jar, "new"), FileTime.fromMillis(1000));
        Parcel launchers = Parcel.exact(jar);
        assertTrue(launchers.isOnThisHost());
        Files.setLastModifiedTime(Files.writeString(jar, "old"), FileTime.fromMillis(1000));
        assertFalse(launchers.isOnThisHost());
    }
}
