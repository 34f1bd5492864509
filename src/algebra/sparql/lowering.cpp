#include "algebra/sparql/lowering.hpp"

#include "algebra/lowering/operators.hpp"
#include "rdf/xsd.hpp"

namespace starql::algebra::lowering::sparql {
namespace {

constexpr std::size_t maxTriples = 10'000;

}  // namespace

const ontology::TBox& Lowering::tbox() {
    return tbox_ ? *tbox_ : tbox_.emplace(context_->model.allOntologies());
}

const rdf::Term* Lowering::parameter(const Tree& name) {
    const auto found = context_->parameters.find(name.text);
    if (found == context_->parameters.end()) {
        return nullptr;
    }
    allowance_->spend(found->second.text.size(), name.span);
    mentioned_.insert(name.text);
    return &found->second;
}

std::optional<std::string> Lowering::unusedParameter() const {
    for (const auto& [name, value] : context_->parameters) {
        if (!mentioned_.contains(name)) {
            return name;
        }
    }
    return std::nullopt;
}

void Lowering::countTriple(Span span) {
    checkInterrupt();
    if (++triples_ > maxTriples) {
        throw Error(ErrorCode::LimitExceeded, "query has more than {} triple patterns", maxTriples)
            .detail("A pattern in GRAPH or WINDOW counts for each graph that it is tried on.")
            .at(span);
    }
}

void Lowering::claimLabel(const Tree& label, const Tree& block) {
    if (labels_.try_emplace(label.text, &block).first->second != &block) {
        throw Error(ErrorCode::Syntax, "blank node _:{} is used in two basic graph patterns",
                    label.text)
            .hint("Use a variable.")
            .at(label.span);
    }
}

Expression Lowering::now(Solutions& solutions) {
    if (query_->timing.once) {
        const rdf::Moment present{context_->clock(), 0};
        return valueOf(
            rdf::literal(rdf::printed(rdf::appendDateTime, present), rdf::xsd::dateTime));
    }
    const Variable time = *pulses_.insert(names().add("now")).first;
    solutions.conjuncts.push_back({.operation = Pulse{time}});
    return valueOf(time);
}

/// A live query must give the same rows when it recomputes them, so it cannot draw its seed.
std::vector<Expression> Lowering::identify(const Solutions& solutions) {
    if (!seed_) {
        seed_ =
            query_->timing.once ? context_->random() : static_cast<std::uint64_t>(context_->now());
    }
    std::vector<Expression> values{integer(std::to_string(*seed_))};
    for (const Variable variable : solutions.identity() - pulses_) {
        allowance_->spend(0, {});
        values.push_back(valueOf(variable));
    }
    return values;
}

}  // namespace starql::algebra::lowering::sparql
