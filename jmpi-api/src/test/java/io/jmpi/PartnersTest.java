package io.jmpi;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PartnersTest {
    @ParameterizedTest
    @CsvSource({"aaaabbbb,1", "abababab,1", "aaaaaab,1", "aabbcc,2", "aaabbbcccd,3", "aaaa,3", "ab,5"})
    void copiesGoToAsManyOtherHostsAsThereAre(String layout, int wanted) {
        List<String> hosts = List.of(layout.split(""));
        int[][] partners = Partners.choose(hosts, wanted);
        for (int owner = 0; owner < hosts.size(); owner++) {
            Set<Integer> keepers = new HashSet<>(Set.of(owner));
            IntStream.of(partners[owner]).forEach(keepers::add);
            assertEquals(Math.min(wanted + 1, hosts.size()), keepers.size());
            assertEquals(
                    Math.min(wanted + 1, Set.copyOf(hosts).size()),
                    keepers.stream().map(hosts::get).distinct().count());
        }
    }

    @Test
    void equalHostsShareTheLoadEqually() {
        int[][] partners = Partners.choose(List.of("a", "a", "a", "b", "b", "b"), 1);
        assertArrayEquals(
                new int[] {0, 1, 2, 3, 4, 5},
                Stream.of(partners).flatMapToInt(IntStream::of).sorted().toArray());
    }
}
