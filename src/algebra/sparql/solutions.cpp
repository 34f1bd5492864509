#include "algebra/sparql/solutions.hpp"

#include <utility>

#include "algebra/rename.hpp"
#include "base/interrupt.hpp"

namespace starql::algebra::lowering::sparql {
namespace {

void rename(std::vector<Node>& conjuncts, const Renaming& renaming) {
    for (Node& conjunct : conjuncts) {
        algebra::rename(conjunct, renaming);
    }
}

/// Gives `left` the scope of both, once the conjuncts of `right` are among its own.
void merge(Solutions& left, const Bindings& right, rdf::VariableNames& names) {
    for (const auto& [name, other] : right) {
        const auto [entry, fresh] = left.bindings.try_emplace(name, other);
        Binding& own = entry->second;
        own.position = std::min(own.position, other.position);
        if (fresh || own.certain) {
            continue;
        }
        own.certain = other.certain;
        const Variable former =
            std::exchange(own.variable, other.certain ? other.variable : names.add(name));
        if (!other.certain) {
            left.conjuncts.push_back(
                {.operation =
                     Bind{own.variable,
                          call(Function::Coalesce, {valueOf(former), valueOf(other.variable)})}});
        }
    }
}

}  // namespace

std::vector<Variable> Solutions::variables() const {
    std::vector<Variable> result;
    result.reserve(bindings.size());
    for (const auto& entry : bindings) {
        result.push_back(entry.second.variable);
    }
    return result;
}

VariableSet Solutions::identity() const {
    VariableSet result;
    for (const Node& conjunct : conjuncts) {
        const auto* values = conjunct.as<Values>();
        if (conjunct.as<Bind>() == nullptr && (values == nullptr || values->rows.size() != 1)) {
            result = std::move(result) | signatureOf(conjunct).binds;
        }
    }
    return result;
}

Node Solutions::release() {
    return {Join{}, std::exchange(conjuncts, {})};
}

void align(const Bindings& left, Solutions& right) {
    Renaming renaming;
    for (auto& [name, own] : right.bindings) {
        const auto other = left.find(name);
        if (other == left.end() || other->second.variable == own.variable) {
            continue;
        }
        if (own.certain && other->second.certain) {
            renaming.emplace(own.variable, other->second.variable);
            own.variable = other->second.variable;
        } else {
            right.require(call(Function::Compatible,
                               {valueOf(other->second.variable), valueOf(own.variable)}));
        }
    }
    rename(right.conjuncts, renaming);
}

void join(Solutions& left, Solutions right, rdf::VariableNames& names) {
    align(left.bindings, right);
    std::ranges::move(right.conjuncts, std::back_inserter(left.conjuncts));
    merge(left, right.bindings, names);
}

void leftJoin(Solutions& left, Solutions right, rdf::VariableNames& names) {
    std::erase_if(right.bindings, [&](const auto& entry) {
        const auto known = left.bindings.find(entry.first);
        return known != left.bindings.end() && known->second.certain;
    });
    for (auto& entry : right.bindings) {
        entry.second.certain = false;
    }
    left.conjuncts.push_back(over(Optional{.added = right.variables()}, right.release()));
    merge(left, right.bindings, names);
}

void minus(Solutions& left, Solutions right) {
    align(left.bindings, right);
    Expression overlap = call(Function::Or, {});
    bool certain = false;
    for (const auto& [name, own] : right.bindings) {
        if (const auto other = left.bindings.find(name); other != left.bindings.end()) {
            certain = certain || other->second.variable == own.variable;
            overlap.operands.push_back(
                call(Function::SameTerm, {valueOf(other->second.variable), valueOf(own.variable)}));
        }
    }
    if (overlap.operands.empty()) {
        return;
    }
    if (!certain) {
        right.require(std::move(overlap));
    }
    left.conjuncts.push_back(over(Absent{}, right.release()));
}

Solutions unite(std::vector<Solutions> alternatives, Allowance& allowance, Span span) {
    if (alternatives.size() == 1) {
        return std::move(alternatives.front());
    }
    Solutions all;
    for (const Solutions& alternative : alternatives) {
        all.bindings.insert(alternative.bindings.begin(), alternative.bindings.end());
    }
    Node node{.operation = Union{}};
    for (Solutions& alternative : alternatives) {
        Renaming renaming;
        for (auto& [name, common] : all.bindings) {
            checkInterrupt();
            const auto own = alternative.bindings.find(name);
            if (own == alternative.bindings.end()) {
                allowance.spend(0, span);
                alternative.conjuncts.push_back(
                    {.operation = Bind{common.variable, call(Function::Unbound, {})}});
            } else {
                renaming.emplace(own->second.variable, common.variable);
            }
            common.certain =
                common.certain && own != alternative.bindings.end() && own->second.certain;
        }
        rename(alternative.conjuncts, renaming);
        node.inputs.push_back(over(Project{all.variables()}, alternative.release()));
    }
    all.conjuncts.push_back(std::move(node));
    return all;
}

void substitute(const Bindings& outer, Solutions& inner) {
    align(outer, inner);
    std::erase_if(inner.bindings, [&](const auto& entry) {
        const auto other = outer.find(entry.first);
        return other != outer.end() && other->second.variable == entry.second.variable;
    });
}

}  // namespace starql::algebra::lowering::sparql
