#include "algebra/lars/rules.hpp"

#include "algebra/lars/formulas.hpp"
#include "algebra/lars/terms.hpp"
#include "algebra/lars/timelines.hpp"
#include "algebra/lars/windows.hpp"

namespace starql::algebra::lowering::lars {
namespace {

using Is = Formula::Kind;

/// Each point of the timeline that the head names.
Expression pointsOf(const Formula& head, Body& body) {
    const View whole = wholeStream(body.lowering().ticks());
    Point point;
    if (head.kind == Is::At) {
        point = locate(head.terms.front(), body);
        confine(whole, point, body);
    } else if (head.kind == Is::Window) {
        point = somePoint(enterWindow(head, whole, {}, body), body);
        require(point, body);
    }
    return body.expressionOf(point);
}

bool recurs(const Node& node) {
    checkInterrupt();
    return node.as<Recursion>() != nullptr || std::ranges::any_of(node.inputs, recurs);
}

bool computes(const Formula& formula) {
    bool found = false;
    forEachPart(formula, [&](const Formula& part) {
        found = found || std::ranges::any_of(part.terms, isArithmetic);
    });
    return found;
}

class ComponentBuilder {
public:
    ComponentBuilder(const Component& component, Lowering& lowering)
        : component_(&component), lowering_(&lowering), shared_(component.size() > 1) {
        std::size_t width = 0;
        for (const Predicate* predicate : component) {
            width = std::max(width, predicate->width() + (shared_ ? 1 : 0));
        }
        columns_ = lowering.newVariables(width, shared_ ? "column" : component.front()->name + '_');
        facts_.variables = columns_;
    }

    void define() && {
        placeAll(std::nullopt);
        for (const Predicate* predicate : *component_) {
            for (const Rule* rule : predicate->rules) {
                add(*predicate, *rule);
            }
        }
        if (!facts_.rows.empty()) {
            first_.inputs.push_back({.operation = std::move(facts_)});
        }
        if (!recursive_.inputs.empty()) {
            first_ = over(Fixpoint{.variables = columns_, .name = name_}, std::move(first_));
            first_.inputs.push_back(std::move(recursive_));
        }
        placeAll(lowering_->define(columns_, std::move(first_)));
    }

private:
    void placeAll(std::optional<std::size_t> definition) {
        for (const Predicate* predicate : *component_) {
            lowering_->places()[predicate] = {
                definition, shared_ ? std::optional(columns_.size()) : std::nullopt};
        }
    }

    void add(const Predicate& predicate, const Rule& rule) {
        if (!rule.head) {
            return;
        }
        Body body = instancesOf(rule, *lowering_);
        std::vector<Expression> values = addHead(*rule.head, body);
        if (shared_) {
            values.insert(values.begin(), number(predicate.number));
            values.resize(columns_.size(), number(0));
        }
        if (body.empty()) {
            std::ranges::transform(values, std::back_inserter(facts_.rows.emplace_back()),
                                   &Expression::constant);
            return;
        }
        Node rows = std::move(body).finish(columns_, std::move(values));
        if (!recurs(rows)) {
            first_.inputs.push_back(std::move(rows));
            return;
        }
        recursive_.inputs.push_back(std::move(rows));
        if (name_.empty() && (computes(*rule.head) || computes(rule.body))) {
            name_ = "predicate " + signatureText(predicate.name, predicate.arity);
        }
    }

    const Component* component_;
    Lowering* lowering_;
    bool shared_;  ///< See `Place`.
    std::vector<Variable> columns_;
    Values facts_;
    Node first_{.operation = Union{}};
    Node recursive_{.operation = Union{}};
    std::string name_;
};

}  // namespace

Body instancesOf(const Rule& rule, Lowering& lowering) {
    lowering.moveTo(rule.span);
    Body body(lowering);
    addWhole(rule.body, wholeStream(lowering.ticks()), {}, body);
    return body;
}

std::vector<Expression> addHead(const Formula& head, Body& body) {
    // An instance whose body is false must not overflow.
    if (computes(head)) {
        body.seal();
    }
    const Formula& atom = atomOf(head);
    std::vector<Expression> values;
    if (body.lowering().predicates().of(atom).dated) {
        values.push_back(pointsOf(head, body));
    }
    for (const Term& term : atom.terms) {
        values.push_back(evaluate(term, body));
    }
    return values;
}

void defineComponent(const Component& component, Lowering& lowering) {
    ComponentBuilder(component, lowering).define();
}

}  // namespace starql::algebra::lowering::lars
