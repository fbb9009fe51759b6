package io.jmpi.launch;

/** A rank among all worlds of a job. */
record RankId(String worldId, int rank) {
    /** How messages name it. */
    String describe() {
        int stop = worldId.indexOf('.');
        return "rank " + rank + (stop < 0 ? "" : " of world " + worldId.substring(stop + 1));
    }
}
