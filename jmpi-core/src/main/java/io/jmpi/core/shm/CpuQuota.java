package io.jmpi.core.shm;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;

/**
 * A limit that a control group sets on a process's processor time, as {@code docker run --cpus} does. The JVM's own count
 * of processors cannot tell it, since a rank is told that count and is often bound to one.
 *
 * @param group equal for processes that share the limit. It comes from the inode, since containers give their own groups one name
 * @param millis thousandths of a core
 */
record CpuQuota(int group, int millis) {
    /** All that bind the process, from the innermost. The two files are Linux's {@code /proc/self/cgroup} and {@code /sys/fs/cgroup}. */
    static List<CpuQuota> of(File memberships, File mounts) {
        List<CpuQuota> quotas = new ArrayList<>();
        try {
            for (String line : KernelFiles.read(memberships).split("\n", -1)) {
                String[] fields = line.split(":", 3);
                if (fields.length == 3
                        && (fields[1].isEmpty()
                                || ",".concat(fields[1]).concat(",").contains(",cpu,"))) {
                    addAlong(fields[1].isEmpty() ? mounts : new File(mounts, "cpu"), fields[2], quotas);
                }
            }
        } catch (IOException | NumberFormatException e) {
            // What has been read so far still holds.
        }
        return quotas;
    }

    /** Looks at the group and all above it. A container may show its own as the root, under a path that names it from outside. */
    private static void addAlong(File root, String path, List<CpuQuota> quotas) throws IOException {
        for (File group = new File(path); group != null; group = group.getParentFile()) {
            File folder = new File(root, group.getPath());
            int limit = millisOf(folder);
            if (limit > 0) {
                quotas.add(new CpuQuota(
                        Files.getAttribute(folder.toPath(), "unix:ino").hashCode(), limit));
            }
        }
    }

    /** Returns 0 if there is no limit. */
    private static int millisOf(File group) throws IOException {
        File second = new File(group, "cpu.max");
        File first = new File(group, "cpu.cfs_quota_us");
        if (second.exists()) {
            String[] words = KernelFiles.read(second).split(" ", 2);
            return words[0].equals("max") ? 0 : millis(words[0], words[words.length - 1]);
        }
        String quota = first.exists() ? KernelFiles.read(first) : "-1";
        return quota.equals("-1") ? 0 : millis(quota, KernelFiles.read(new File(group, "cpu.cfs_period_us")));
    }

    private static int millis(String quota, String period) {
        return Math.clamp(1000 * Long.parseLong(quota) / Math.max(1, Long.parseLong(period)), 1, Integer.MAX_VALUE);
    }
}
