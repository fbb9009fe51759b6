package io.jmpi;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.List;

/** For each state of a snapshot, the rank that takes it over, and one that has a copy to give. It is the same on all ranks. */
final class Inheritance {
    private static final int SIZE = 0;
    private static final int OLD_RANK = 1;
    private static final int OWNERS = 2;

    // By the rank that saved the state.
    private final int[] heirs;
    private final int[] givers;

    /** An inventory has the number of ranks that saved, this one's rank among them or -1, and the owners of its copies. */
    Inheritance(List<int[]> inventories) {
        heirs = new int[inventories.stream().mapToInt(each -> each[SIZE]).max().orElseThrow()];
        givers = new int[heirs.length];
        Arrays.fill(heirs, -1);
        Arrays.fill(givers, -1);
        ArrayDeque<Integer> newcomers = new ArrayDeque<>();
        for (int rank = 0; rank < inventories.size(); rank++) {
            int[] inventory = inventories.get(rank);
            if (inventory[OLD_RANK] < 0) {
                newcomers.add(rank);
            } else {
                heirs[inventory[OLD_RANK]] = rank;
            }
            for (int i = OWNERS; i < inventory.length; i++) {
                givers[inventory[i]] = rank;
            }
        }
        for (int owner = 0; owner < heirs.length; owner++) {
            if (givers[owner] < 0) {
                throw new MpiException(
                        ErrorClass.OTHER,
                        "the state that rank " + owner + " of " + heirs.length
                                + " saved is lost, since that rank and all that"
                                + " kept a copy are gone. Save more often, or give Snapshots more partners");
            } else if (heirs[owner] >= 0) {
                givers[owner] = heirs[owner];
            } else {
                heirs[owner] = newcomers.isEmpty() ? givers[owner] : newcomers.remove();
            }
        }
    }

    int size() {
        return heirs.length;
    }

    int heirOf(int owner) {
        return heirs[owner];
    }

    int giverOf(int owner) {
        return givers[owner];
    }
}
