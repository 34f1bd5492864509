#include "algebra/starql/ordering.hpp"

#include <algorithm>
#include <iterator>
#include <list>

#include "algebra/starql/safety.hpp"

namespace starql::algebra::lowering {
namespace {

bool overlapInOneState(const Formula& left, const Formula& right) {
    const auto* first = left.as<Pattern>();
    const auto* second = right.as<Pattern>();
    return first != nullptr && second != nullptr && first->state && first->state == second->state &&
           (left.free & right.free).size() > 1;
}

void absorb(Formula& target, const Formula& source) {
    Pattern& pattern = *target.as<Pattern>();
    const Pattern& other = *source.as<Pattern>();
    pattern.triples.insert(pattern.triples.end(), other.triples.begin(), other.triples.end());
    pattern.unnamed.insert(pattern.unnamed.end(), other.unnamed.begin(), other.unnamed.end());
    target.free = std::move(target.free) | source.free;
}

/// Orders the parts of one conjunction. Patterns go first, each test as soon as its variables are
/// bound, and negations last, as they cost the most.
class Ordering {
public:
    Ordering(Formula conjunction, VariableSet given, const VariableSet& wanted, Scope& scope)
        : pending_(std::make_move_iterator(conjunction.parts.begin()),
                   std::make_move_iterator(conjunction.parts.end())),
          bound_(std::move(given)),
          span_(conjunction.span),
          scope_(&scope) {
        mergePatterns();
        dropImpliedStates();
        findUnused(conjunction.free | wanted);
        while (!pending_.empty()) {
            checkInterrupt();
            placeTests();
            if (!pending_.empty()) {
                placeNext();
            }
        }
    }

    Node join() && { return {.operation = Join{}, .inputs = std::move(inputs_)}; }
    [[nodiscard]] const VariableSet& bound() const { return bound_; }

private:
    using Position = std::list<Formula>::iterator;

    /// Logic notation has one pattern for each atom. Those of one state that share a variable are
    /// united, so that they unfold as the same block in graph notation does.
    void mergePatterns() {
        for (auto first = pending_.begin(); first != pending_.end(); ++first) {
            for (auto other = std::next(first); other != pending_.end();) {
                checkInterrupt();
                if (overlapInOneState(*first, *other)) {
                    absorb(*first, *other);
                    pending_.erase(other);
                    other = std::next(first);
                } else {
                    ++other;
                }
            }
        }
    }

    /// A pattern holds only in states of the window, so its index needs no enumeration.
    void dropImpliedStates() {
        pending_.remove_if([this](const Formula& part) {
            const auto* states = part.as<States>();
            return states != nullptr && !states->position &&
                   std::ranges::any_of(pending_, [&](const Formula& other) {
                       const auto* pattern = other.as<Pattern>();
                       return pattern != nullptr && pattern->state == states->state;
                   });
        });
    }

    void findUnused(VariableSet used) {
        VariableSet seen;
        for (const Formula& part : pending_) {
            used = std::move(used) | (seen & part.free);
            seen = std::move(seen) | part.free;
        }
        unused_ = seen - used;
    }

    template <typename Predicate>
    Position first(Predicate accepts) {
        return std::ranges::find_if(pending_, accepts);
    }

    [[nodiscard]] bool isTest(const Formula& part) const {
        if (const auto* states = part.as<States>()) {
            return bound_.contains(states->state);
        }
        return (part.as<Filter>() != nullptr || part.connective == Connective::Or) &&
               within(part.free, bound_);
    }

    /// A `States` that binds a position can make earlier parts ready, so those go first.
    void placeTests() {
        for (const bool states : {true, false}) {
            for (auto part = pending_.begin(); part != pending_.end();) {
                const auto current = part++;
                if ((current->as<States>() != nullptr) == states && isTest(*current)) {
                    place(current);
                }
            }
        }
    }

    /// An equality assigns only when nothing else can restrict its variable, because a pattern
    /// matches terms where an equality compares values.
    void placeNext() {
        const auto pattern = [](const Formula& part) { return part.as<Pattern>() != nullptr; };
        const auto states = [](const Formula& part) { return part.as<States>() != nullptr; };
        const auto negation = [this](const Formula& part) {
            return part.connective == Connective::Not && within(part.free, bound_);
        };
        if (placeFirst(pattern) || placeFirst(states) || placeUnion(RestrictedBy::Patterns) ||
            placeAssignment(matchedByUnions()) || placeUnion(RestrictedBy::PatternsAndEqualities) ||
            placeAssignment({}) || distribute() || placeFirst(negation)) {
            return;
        }
        throw Error(ErrorCode::Internal, "safe conjunction has no order").at(span_);
    }

    template <typename Predicate>
    bool placeFirst(Predicate accepts) {
        const auto part = first(accepts);
        if (part == pending_.end()) {
            return false;
        }
        place(part);
        return true;
    }

    bool placeUnion(RestrictedBy means) {
        return placeFirst([&](const Formula& part) {
            return part.connective == Connective::Or &&
                   within(part.free, bound_ | restricted(part, bound_, means));
        });
    }

    [[nodiscard]] VariableSet matchedByUnions() const {
        VariableSet matched;
        for (const Formula& part : pending_) {
            if (part.connective == Connective::Or) {
                matched = std::move(matched) | restricted(part, bound_, RestrictedBy::Patterns);
            }
        }
        return matched;
    }

    bool placeAssignment(const VariableSet& barred) {
        for (auto part = pending_.begin(); part != pending_.end(); ++part) {
            std::optional<Bind> bind = assignmentOf(*part, bound_);
            if (bind && !barred.contains(bind->variable)) {
                const Variable variable = bind->variable;
                inputs_.push_back({.operation = std::move(*bind)});
                inputs_.push_back(
                    {.operation = Filter{call(Function::Bound, {valueOf(variable)})}});
                bound_.insert(variable);
                pending_.erase(part);
                return true;
            }
        }
        return false;
    }

    /// A disjunction can restrict some variables and need others that depend on them. Then the
    /// parts that could supply those are copied into each of its branches.
    bool distribute() {
        const auto pivot = first([this](const Formula& part) {
            return part.connective == Connective::Or && !restricted(part, bound_).empty();
        });
        if (pivot == pending_.end()) {
            return false;
        }
        Formula disjunction = std::move(*pivot);
        pending_.erase(pivot);
        const Formula suppliers = takeSuppliers();
        for (Formula& branch : disjunction.parts) {
            std::vector<Formula> parts;
            parts.push_back(std::move(branch));
            parts.push_back(freshCopy(suppliers, *scope_));
            branch = conjoin(std::move(parts), {}, span_);
        }
        place(pending_.insert(pending_.end(), disjoin(std::move(disjunction.parts), span_)));
        return true;
    }

    /// The conjunction of the pending disjunctions and equalities.
    Formula takeSuppliers() {
        Formula suppliers{.span = span_};
        for (auto part = pending_.begin(); part != pending_.end();) {
            const auto* filter = part->as<Filter>();
            if (part->connective == Connective::Or ||
                (filter != nullptr && filter->condition.function == Function::Equal)) {
                suppliers.free = std::move(suppliers.free) | part->free;
                suppliers.parts.push_back(std::move(*part));
                part = pending_.erase(part);
            } else {
                ++part;
            }
        }
        return suppliers;
    }

    void place(Position position) {
        Formula part = std::move(*position);
        pending_.erase(position);
        VariableSet binds = part.free;
        bool hidesState = false;
        if (auto* pattern = part.as<Pattern>()) {
            binds = binds - unused_;
            std::ranges::copy_if(binds, std::back_inserter(pattern->outputs),
                                 [&](Variable variable) { return variable != pattern->state; });
            hidesState = pattern->state && unused_.contains(*pattern->state);
        }
        Node node = nodeFor(std::move(part));
        inputs_.push_back(hidesState ? over(Distinct{{binds.begin(), binds.end()}}, std::move(node))
                                     : std::move(node));
        bound_ = std::move(bound_) | binds;
    }

    Node nodeFor(Formula part) {
        if (auto* filter = part.as<Filter>()) {
            filter->span = part.span;
        }
        if (part.connective == Connective::Leaf) {
            return {.operation = std::move(part.leaf)};
        }
        if (part.connective == Connective::Not) {
            return over(Absent{part.universal ? std::optional(part.span) : std::nullopt},
                        order(std::move(part.parts[0]), bound_, {}, *scope_));
        }
        const VariableSet added = part.free - bound_;
        if (std::optional<Expression> test = added.empty() ? asExpression(part) : std::nullopt) {
            return {.operation = Filter{std::move(*test), part.span}};
        }
        Node node{.operation = Union{}};
        for (Formula& branch : part.parts) {
            Ordering ordering(std::move(branch), bound_, {}, *scope_);
            const bool addsOthers = ordering.bound().size() > bound_.size() + added.size();
            Node join = std::move(ordering).join();
            node.inputs.push_back(
                addsOthers ? over(Distinct{{added.begin(), added.end()}}, std::move(join))
                           : std::move(join));
        }
        return node;
    }

    std::list<Formula> pending_;
    VariableSet bound_;
    VariableSet unused_;  ///< The conjunction's own variables that only one part mentions.
    std::vector<Node> inputs_;
    Span span_;
    Scope* scope_;
};

}  // namespace

Node order(Formula formula, const VariableSet& given, const VariableSet& wanted, Scope& scope) {
    return Ordering(std::move(formula), given, wanted, scope).join();
}

}  // namespace starql::algebra::lowering
