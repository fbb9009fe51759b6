package io.jmpi.core.shm;

import java.io.File;
import java.io.IOException;
import java.util.BitSet;

/**
 * Where in its host a rank is bound to run. A cache or a node is named by its lowest processor, and is -1 if the rank may leave it
 * or the system does not tell.
 *
 * @param cache the last one before memory
 * @param node of NUMA
 */
public record Locality(int cache, int node) {
    public static final Locality UNKNOWN = new Locality(-1, -1);

    public static Locality ofThisProcess(BitSet allowed) {
        return of(new File("/sys/devices/system/cpu"), allowed);
    }

    /** {@code cpus} is Linux's {@code /sys/devices/system/cpu}. */
    static Locality of(File cpus, BitSet allowed) {
        File cpu = new File(cpus, "cpu".concat(Integer.toString(allowed.nextSetBit(0))));
        String[] names = cpu.list();
        if (names == null) {
            return UNKNOWN;
        }
        int node = -1;
        for (String name : names) {
            node = name.startsWith("node") ? lowest(new File(new File(cpu, name), "cpulist"), allowed) : node;
        }
        File last = new File(cpu, "cache/index3");
        return new Locality(
                lowest(new File(last.exists() ? last : new File(cpu, "cache/index2"), "shared_cpu_list"), allowed),
                node);
    }

    private static int lowest(File list, BitSet allowed) {
        try {
            BitSet processors = Affinity.parse(KernelFiles.read(list));
            BitSet outside = (BitSet) allowed.clone();
            outside.andNot(processors);
            return outside.isEmpty() ? processors.nextSetBit(0) : -1;
        } catch (IOException | NumberFormatException e) {
            return -1;
        }
    }
}
