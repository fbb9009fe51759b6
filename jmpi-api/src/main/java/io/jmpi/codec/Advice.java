package io.jmpi.codec;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Words the refusal of a class, with the call that would let it travel. */
final class Advice {
    /** Bounds the classes that one refusal lists. */
    private static final int MOST_CLASSES = 32;

    private final Vocabulary vocabulary;
    private final Set<Type> seen = new HashSet<>();
    private final List<Class<?>> missing = new ArrayList<>();

    private Advice(Vocabulary vocabulary) {
        this.vocabulary = vocabulary;
    }

    static Refusal about(Class<?> type, Vocabulary vocabulary) {
        String is = "is a " + type.getTypeName();
        if (type.isHidden() || type.isAnonymousClass()) {
            return new Refusal(is + ", a lambda or an anonymous class: make it a record, or make its field transient");
        } else if (type.isRecord()
                || type.isEnum()
                || Modifier.isAbstract(type.getModifiers())
                || Form.byFields(type) == null) {
            return new Refusal(
                    is + ", and " + whyClosed(type) + ": pass " + vocabulary.call(List.of(), nameable(type)));
        }
        Advice advice = new Advice(vocabulary);
        advice.seen.add(type);
        advice.addWithFields(type);
        return new Refusal(is + ", which the codec does not allow: pass " + vocabulary.call(advice.missing, null));
    }

    /** The class itself, or if a program cannot name that, its nearest superclass or else an interface. */
    private static Class<?> nameable(Class<?> type) {
        Predicate<Class<?>> canBeNamed = each -> !FieldMembers.isOfJdk(each)
                || (Modifier.isPublic(each.getModifiers()) && each.getModule().isExported(each.getPackageName()));
        return Stream.concat(
                        Stream.<Class<?>>iterate(
                                type, each -> each != null && each != Object.class, Class::getSuperclass),
                        Stream.of(type.getInterfaces()))
                .filter(canBeNamed)
                .findFirst()
                .orElse(type);
    }

    static String whyClosed(Class<?> type) {
        String name = type.getModule().getName();
        return name == null || FieldMembers.isOfJdk(type)
                ? "its fields cannot all be reached"
                : "the module " + name + " does not open " + type.getPackageName() + " to io.jmpi";
    }

    /** What the fields' types name would be refused next, so one call allows it all. */
    private void addWithFields(Class<?> type) {
        Form form = Form.byFields(type);
        if (form != null && missing.size() < MOST_CLASSES) {
            missing.add(type);
            for (Field field : form.fields().fields) {
                if (!field.isSynthetic()) {
                    visit(field.getGenericType());
                }
            }
        }
    }

    private void visit(Type type) {
        if (!seen.add(type)) {
            return;
        } else if (type instanceof ParameterizedType generic) {
            visit(generic.getRawType());
            Stream.of(generic.getActualTypeArguments()).forEach(this::visit);
        } else if (type instanceof WildcardType wildcard) {
            visit(wildcard.getUpperBounds()[0]);
        } else if (type instanceof Class<?> array && array.isArray()) {
            visit(array.componentType());
        } else if (type instanceof Class<?> record && record.isRecord()) {
            Stream.of(record.getRecordComponents())
                    .map(RecordComponent::getGenericType)
                    .forEach(this::visit);
        } else if (type instanceof Class<?> plain
                && !plain.isEnum()
                && !Modifier.isAbstract(plain.getModifiers())
                && vocabulary.find(plain) == null) {
            addWithFields(plain);
        }
    }
}
