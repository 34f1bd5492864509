#include "algebra/lars/body.hpp"

#include <utility>

namespace starql::algebra::lowering::lars {

std::vector<Point> View::firstsBeyond(Reach known) const {
    std::vector<Point> all = firsts;
    if (known.first < exact.first) {
        all.push_back({.offset = exact.first});
    }
    return all;
}

std::vector<Point> View::lastsBeyond(Reach known) const {
    std::vector<Point> all = lasts;
    if (known.last > exact.last) {
        all.push_back({.offset = exact.last});
    }
    return all;
}

Variable Body::named(const std::string& name) {
    const auto known = scope_.names->find(name);
    return known != scope_.names->end()
               ? known->second
               : scope_.names->emplace(name, newVariable(name)).first->second;
}

Time& Body::timeOf(Variable variable) {
    const auto [entry, fresh] = scope_.times.try_emplace(variable);
    if (fresh) {
        entry->second.state = newVariable("state");
    }
    return entry->second;
}

Reach Body::reachOf(Point point) const {
    const Reach offset{point.offset, point.offset};
    if (!point.base) {
        return offset;
    }
    const auto known = scope_.times.find(*point.base);
    return known == scope_.times.end() ? Reach() : known->second.reach + offset;
}

void Body::add(Node node) {
    lowering_->spend();
    conjuncts_.push_back(std::move(node));
}

Variable Body::compute(std::string name, Expression value) {
    const Variable variable = newVariable(std::move(name));
    add(Bind{variable, std::move(value)});
    return variable;
}

Expression Body::now() {
    if (!scope_.now) {
        const Variable pulse = newVariable("pulse");
        add(Pulse{pulse});
        const Variable now = compute("now", pointOf(pulse));
        record(now);
        scope_.now = now;
    }
    return valueOf(*scope_.now);
}

Expression Body::expressionOf(Point point) {
    Expression base = point.base ? valueOf(*point.base) : now();
    return point.offset == 0 ? base : binary(Function::Add, std::move(base), number(point.offset));
}

Expression Body::pointOf(Variable instant) const {
    return call(LibraryFunction::PointOf, {valueOf(instant), number(lowering_->ticks().tick())});
}

void Body::testEdges(const View& view, Point point, Reach known) {
    for (const Point first : view.firstsBeyond(known)) {
        test(call(Function::LessOrEqual, {expressionOf(first), expressionOf(point)}));
    }
    for (const Point last : view.lastsBeyond(known)) {
        test(call(Function::LessOrEqual, {expressionOf(point), expressionOf(last)}));
    }
}

void Body::addAny(std::vector<Body> alternatives) {
    VariableSet kept;
    for (const auto& [name, variable] : *scope_.names) {
        kept.insert(variable);
    }
    for (const auto& [variable, time] : scope_.times) {
        kept.insert({variable, time.state});
    }
    kept = kept - scope_.bound;
    for (const Body& alternative : alternatives) {
        kept = kept & alternative.scope_.bound;
    }
    Node any{.operation = Union{}};
    for (Body& alternative : alternatives) {
        any.inputs.push_back(over(Distinct{listOf(kept)}, std::move(alternative).finish()));
    }
    if (alternatives.empty()) {
        fail({});
        return;
    }
    add(std::move(any));
    scope_.bound = std::move(scope_.bound) | kept;
}

void Body::add(Body inner) {
    std::vector<Body> only;
    only.push_back(std::move(inner));
    addAny(std::move(only));
}

void Body::seal() {
    if (conjuncts_.size() > 1) {
        Node join{Join{}, std::exchange(conjuncts_, {})};
        Project all{listOf(signatureOf(join).binds)};
        add(over(std::move(all), std::move(join)));
    }
}

Node Body::finish(const std::vector<Variable>& columns, std::vector<Expression> values) && {
    values.resize(columns.size(), call(Function::Unbound, {}));
    for (std::size_t i = 0; i < columns.size(); ++i) {
        add(Bind{columns[i], std::move(values[i])});
    }
    return over(Project{columns}, std::move(*this).finish());
}

Expression number(std::int64_t value) {
    return integer(std::to_string(value));
}

std::vector<Expression> valuesOf(const std::vector<Variable>& variables) {
    std::vector<Expression> values;
    values.reserve(variables.size());
    for (const Variable variable : variables) {
        values.push_back(valueOf(variable));
    }
    return values;
}

}  // namespace starql::algebra::lowering::lars
