package io.jmpi.core.schedule;

import java.util.List;

/**
 * What one rank does on its host's board. In each <em>round</em> every rank may publish one post, which any number of the others
 * read. The moves are repeated for each <em>piece</em> of the data, and all ranks of the host advance equally often in them.
 *
 * @param postCount the elements that a post may hold; the same on all ranks
 * @param stride the elements from one piece to the next; the same on all ranks
 * @param countsVary whether ranks know only their own counts. Then each post tells its writer's number of pieces, and a rank goes
 *     on to the greatest that it has heard of
 * @param settings a hash of the settings that shaped the moves. Ranks that differ in it would misread each other's posts
 */
public record Rounds(List<Move> moves, long postCount, long stride, long pieces, boolean countsVary, int settings) {}
