#include "algebra/lars/strata.hpp"

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/strong_components.hpp>

namespace starql::algebra::lowering::lars {
namespace {

using Is = Formula::Kind;

/// The negations that an atom stands under. A maximal interval reads its operand both ways.
enum class Negations : std::uint8_t { None, Odd, Even, Mixed };

Negations negated(Negations negations) {
    if (negations == Negations::Mixed) {
        return negations;
    }
    return negations == Negations::Odd ? Negations::Even : Negations::Odd;
}

template <typename Visit>
void forEachAtom(const Formula& formula, Negations negations, const Visit& visit) {
    checkInterrupt();
    if (formula.kind == Is::Atom) {
        visit(formula, negations);
    } else if (formula.kind == Is::Not) {
        negations = negated(negations);
    } else if (formula.kind == Is::Maximal) {
        negations = Negations::Mixed;
    }
    for (const Formula& operand : formula.operands) {
        forEachAtom(operand, negations, visit);
    }
}

std::size_t indexOf(const Predicate& predicate) {
    return static_cast<std::size_t>(predicate.number);
}

class Stratifier {
public:
    explicit Stratifier(Predicates& predicates)
        : predicates_(&predicates), componentOf_(predicates.all().size()) {}

    std::vector<Component> run() {
        std::vector<Component> components(number());
        for (const Predicate* predicate : predicates_->all()) {
            components[componentOf_[indexOf(*predicate)]].push_back(predicate);
        }
        std::erase_if(components,
                      [](const Component& each) { return each.front()->rules.empty(); });
        for (const Component& component : components) {
            bool undecided = false;
            for (const Predicate* head : component) {
                for (const Rule* rule : head->rules) {
                    undecided = needsSearch(*head, *rule) || undecided;
                }
            }
            for (const Predicate* head : component) {
                predicates_->all()[indexOf(*head)]->undecided = undecided;
            }
        }
        return components;
    }

private:
    /// Tarjan's algorithm numbers a component after all that it reaches. Returns how many there
    /// are.
    std::size_t number() {
        if (componentOf_.empty()) {
            return 0;
        }
        boost::adjacency_list<> reads(componentOf_.size());
        for (const Predicate* head : predicates_->all()) {
            for (const Rule* rule : head->rules) {
                forEachAtom(rule->body, Negations::None, [&](const Formula& atom, Negations) {
                    boost::add_edge(indexOf(*head), indexOf(predicates_->of(atom)), reads);
                });
            }
        }
        return boost::strong_components(reads, componentOf_.data());
    }

    /// The solver reads a negation as clingo does and not as the reduct of Faber, Leone and Pfeifer
    /// does. The two agree if each conjunct is monotone or antitone in its own component.
    [[nodiscard]] bool needsSearch(const Predicate& head, const Rule& rule) const {
        bool negatesItself = false;
        for (const Formula& conjunct : rule.body.operands) {
            std::optional<Negations> others;
            forEachAtom(conjunct, Negations::None, [&](const Formula& atom, Negations negations) {
                if (componentOf_[indexOf(predicates_->of(atom))] != componentOf_[indexOf(head)]) {
                    return;
                }
                if (negations > Negations::Odd || negations != others.value_or(negations)) {
                    throw Error(ErrorCode::Unsupported,
                                "nested negation of {} is not supported in {}",
                                signatureText(atom.name, atom.terms.size()), describe(rule))
                        .detail(
                            "In each conjunct, the predicates that depend on the head must stand "
                            "all "
                            "under no negation or all under an odd number, and not under <<A,B>>.")
                        .at(atom.span);
                }
                others = negations;
            });
            negatesItself = negatesItself || others == Negations::Odd;
        }
        return negatesItself || predicates_->isUndecided(rule.body);
    }

    Predicates* predicates_;
    std::vector<std::size_t> componentOf_;  ///< By predicate.
};

}  // namespace

std::vector<Component> stratify(Predicates& predicates) {
    return Stratifier(predicates).run();
}

}  // namespace starql::algebra::lowering::lars
