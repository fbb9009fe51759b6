package io.jmpi.tune.ensemble;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One thing to tune. Its value is held as a gene: for a permutation the order itself, and otherwise the one index of
 * the value. A gene is never changed once it is part of a point.
 */
public final class Parameter {
    public static final int MAX_VALUES = 100_000;

    public enum Kind {
        CHOICE,
        ORDERED,
        PERMUTATION
    }

    /** Holds while {@code parameter} is active and has one of {@code values}. */
    public record Condition(String parameter, List<String> values) {}

    private final String name;
    private final Kind kind;
    private final List<String> values;
    private final int[] defaultGene;
    private final UnaryOperator<int[]> canonical;
    private final @Nullable Condition condition;

    private Parameter(
            String name,
            Kind kind,
            List<String> values,
            int[] defaultGene,
            UnaryOperator<int[]> canonical,
            @Nullable Condition condition) {
        if (name.isBlank()) throw new IllegalArgumentException("a parameter needs a name");
        this.name = name;
        this.kind = kind;
        this.values = List.copyOf(values);
        this.defaultGene = defaultGene;
        this.canonical = canonical;
        this.condition = condition;
    }

    /** Values with no order among them, such as algorithms. */
    public static Parameter choice(String name, List<String> values, String defaultValue) {
        return listed(name, Kind.CHOICE, values, defaultValue);
    }

    /** Values of which neighbours behave alike, such as sizes. */
    public static Parameter ordered(String name, List<String> values, String defaultValue) {
        return listed(name, Kind.ORDERED, values, defaultValue);
    }

    /** The integers from {@code least} to {@code most} in steps, and the default. */
    public static Parameter linear(String name, long least, long most, long step, long defaultValue) {
        if (least > most || step < 1) {
            throw new IllegalArgumentException(name + ": no values from " + least + " to " + most + " by " + step);
        }
        long steps = Long.divideUnsigned(most - least, step);
        if (steps < 0 || steps >= MAX_VALUES) throw tooMany(name);
        TreeSet<Long> numbers = new TreeSet<>();
        for (long i = 0; i <= steps; i++) numbers.add(least + i * step);
        return numeric(name, numbers, defaultValue);
    }

    /** {@code least}, twice that and so on up to {@code most}, and the default. */
    public static Parameter doubling(String name, long least, long most, long defaultValue) {
        if (least < 1 || least > most) {
            throw new IllegalArgumentException(name + ": doubling cannot lead from " + least + " to " + most);
        }
        TreeSet<Long> numbers = new TreeSet<>();
        for (long number = least; number > 0 && number <= most; number *= 2) numbers.add(number);
        return numeric(name, numbers, defaultValue);
    }

    /** An order of 0 to n - 1, written as in {@code 2,0,1}. */
    public static Parameter permutation(String name, int[] defaultOrder) {
        return permutation(name, defaultOrder, UnaryOperator.identity());
    }

    /**
     * A permutation of which some orders mean the same.
     *
     * @param canonical gives one and the same order for all that are equivalent, and may change its argument
     */
    public static Parameter permutation(String name, int[] defaultOrder, UnaryOperator<int[]> canonical) {
        Orders.check(name, defaultOrder, defaultOrder.length);
        return new Parameter(name, Kind.PERMUTATION, List.of(), canonical.apply(defaultOrder.clone()), canonical, null);
    }

    /** This parameter, active only while an earlier one of its space has one of these values. */
    public Parameter onlyWhen(String other, String... otherValues) {
        return new Parameter(name, kind, values, defaultGene, canonical, new Condition(other, List.of(otherValues)));
    }

    public String name() {
        return name;
    }

    public Kind kind() {
        return kind;
    }

    /** Empty for a permutation. */
    public List<String> values() {
        return values;
    }

    public String defaultValue() {
        return text(defaultGene);
    }

    public @Nullable Condition condition() {
        return condition;
    }

    int[] defaultGene() {
        return defaultGene;
    }

    /** The number of values, or the length of a permutation. */
    int size() {
        return kind == Kind.PERMUTATION ? defaultGene.length : values.size();
    }

    int[] canonical(int[] gene) {
        return kind == Kind.PERMUTATION ? canonical.apply(gene.clone()) : gene;
    }

    String text(int[] gene) {
        return kind == Kind.PERMUTATION ? Orders.text(gene) : values.get(gene[0]);
    }

    int[] gene(String text) {
        if (kind != Kind.PERMUTATION) return new int[] {indexOf(name, values, text)};
        int[] order = Orders.parse(name, text);
        Orders.check(name, order, size());
        return order;
    }

    private static Parameter numeric(String name, SortedSet<Long> numbers, long defaultValue) {
        numbers.add(defaultValue);
        List<String> values = new ArrayList<>();
        for (long number : numbers) values.add(Long.toString(number));
        return ordered(name, values, Long.toString(defaultValue));
    }

    private static Parameter listed(String name, Kind kind, List<String> values, String defaultValue) {
        if (values.isEmpty()) throw new IllegalArgumentException(name + " has no values");
        if (values.size() > MAX_VALUES) throw tooMany(name);
        HashSet<String> seen = new HashSet<>();
        for (String value : values) {
            if (!seen.add(value)) throw new IllegalArgumentException(name + " has the value '" + value + "' twice");
        }
        int[] gene = {indexOf(name, values, defaultValue)};
        return new Parameter(name, kind, values, gene, UnaryOperator.identity(), null);
    }

    private static int indexOf(String name, List<String> values, String value) {
        int index = values.indexOf(value);
        if (index >= 0) return index;
        String known = values.size() <= 20 ? String.join(", ", values) : values.getFirst() + " to " + values.getLast();
        throw new IllegalArgumentException(name + " has no value '" + value + "'; its values are " + known);
    }

    private static IllegalArgumentException tooMany(String name) {
        return new IllegalArgumentException(name + " has more than " + MAX_VALUES + " values");
    }
}
