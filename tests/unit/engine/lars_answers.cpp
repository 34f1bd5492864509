#include "engine/lars_answers.hpp"

#include <functional>
#include <utility>

#include "base/indexes.hpp"

namespace starql::test::lars {
namespace {

using syntax::lars::Rule;
using Names = std::vector<std::string>;
using Visit = std::function<void(const Binding&)>;

constexpr std::size_t maxUndecided = 8;

void forEachPart(const Formula& formula, const std::function<void(const Formula&)>& visit) {
    visit(formula);
    for (const Formula& operand : formula.operands) {
        forEachPart(operand, visit);
    }
}

void addVariables(const Term& term, Names& names) {
    if (term.kind == Term::Kind::Variable && indexOf(names, term.text) == names.size()) {
        names.push_back(term.text);
    }
    for (const Term& operand : term.operands) {
        addVariables(operand, names);
    }
}

void addVariables(const Formula& formula, Names& names) {
    forEachPart(formula, [&](const Formula& part) {
        for (const Term& term : part.terms) {
            addVariables(term, names);
        }
    });
}

/// For each variable of a safe body, a superset of the values with which the body can be true.
class Domains {
public:
    Domains(const Formula& body, const World& world, const Facts& derived)
        : world_(world), derived_(derived) {
        std::vector<std::pair<const Term*, const Term*>> equations;
        forEachPart(body, [&](const Formula& part) {
            for (std::size_t i = 0; i < part.terms.size(); ++i) {
                if (part.terms[i].kind == Term::Kind::Variable) {
                    addPlace(part, i);
                    if (part.kind == Formula::Kind::Equal) {
                        equations.emplace_back(&part.terms[i], &part.terms[1 - i]);
                    }
                }
            }
        });
        for (std::size_t round = 0; round < equations.size(); ++round) {
            for (const auto& [variable, term] : equations) {
                addValues(variable->text, *term);
            }
        }
    }

    /// Visits each extension of `binding` to `variables`.
    void extend(Binding binding, const Names& variables, const Visit& visit) const {
        const auto next = std::ranges::find_if(
            variables, [&](const std::string& name) { return !binding.contains(name); });
        if (next == variables.end()) {
            visit(binding);
            return;
        }
        for (const Constant& value : values_.at(*next)) {
            binding[*next] = value;
            extend(binding, variables, visit);
        }
    }

private:
    void addPlace(const Formula& part, std::size_t place) {
        // A variable on one side of a disjunction needs some value when the other side is true.
        std::set<Constant>& values = values_[part.terms[place].text];
        values.insert(1.0);
        const auto add = [&](const Fact& fact) {
            if (fact.predicate == part.name && fact.arguments.size() == part.terms.size()) {
                values.insert(fact.arguments[place]);
            }
        };
        std::ranges::for_each(derived_, add);
        std::ranges::for_each(world_.background, add);
        std::ranges::for_each(world_.whole.atoms, [&](const Fact* fact) { add(*fact); });
        if (part.kind == Formula::Kind::At || part.kind == Formula::Kind::Maximal) {
            for (Point point = world_.whole.first; point <= world_.whole.last; ++point) {
                values.insert(static_cast<double>(point));
            }
        }
    }

    void addValues(const std::string& variable, const Term& term) {
        Names variables;
        addVariables(term, variables);
        std::set<Constant> values;
        extend({}, variables, [&](const Binding& binding) {
            if (const std::optional<Constant> value = Instance(world_, binding).valueOf(term)) {
                values.insert(*value);
            }
        });
        values_[variable].merge(values);
    }

    const World& world_;
    const Facts& derived_;
    std::map<std::string, std::set<Constant>> values_;
};

struct GroundRule {
    const Rule* rule;
    Binding binding;
    std::vector<Fact> demands;
};

/// The instances whose body is true. Conjuncts are tried as soon as their variables have values.
std::vector<GroundRule> firing(const Rule& rule, const World& world, Derived derived) {
    const Domains domains(rule.body, world, derived.even);
    std::vector<Binding> bindings(1);
    for (const Formula& conjunct : rule.body.operands) {
        Names variables;
        addVariables(conjunct, variables);
        for (const Binding& partial : std::exchange(bindings, {})) {
            domains.extend(partial, variables, [&](const Binding& binding) {
                const Instance instance(world, binding);
                if (instance.defines(conjunct) && instance.satisfies(conjunct, derived)) {
                    bindings.push_back(binding);
                }
            });
        }
    }
    std::vector<GroundRule> ground;
    for (const Binding& binding : bindings) {
        const Instance instance(world, binding);
        if (!rule.head) {
            ground.push_back({&rule, binding});
        } else if (instance.defines(*rule.head)) {
            ground.push_back({&rule, binding, instance.demandsOf(*rule.head)});
        }
    }
    return ground;
}

struct Stratum {
    std::vector<const Rule*> rules;
    bool recursive = false;
};

/// By the number of predicates that a head depends on, itself included.
std::map<std::size_t, Stratum> strataOf(const Rules& rules) {
    std::map<std::string, std::set<std::string>> needs;
    for (std::size_t round = 0; round < rules.size(); ++round) {
        for (const Rule& rule : rules) {
            std::set<std::string>& own = needs[predicateOf(rule)];
            own.insert(predicateOf(rule));
            forEachPart(rule.body, [&](const Formula& part) {
                if (part.kind == Formula::Kind::Atom) {
                    own.merge(std::set(needs[part.name]));
                }
            });
        }
    }
    std::map<std::size_t, Stratum> strata;
    for (const Rule& rule : rules) {
        if (rule.head) {
            Stratum& stratum = strata[needs[predicateOf(rule)].size()];
            stratum.rules.push_back(&rule);
            forEachPart(rule.body, [&](const Formula& part) {
                stratum.recursive |= part.kind == Formula::Kind::Atom &&
                                     needs[part.name].contains(predicateOf(rule));
            });
        }
    }
    return strata;
}

Facts leastFixpoint(const Stratum& stratum, const World& world, Facts facts, const Facts& negated) {
    for (bool grows = true; grows;) {
        const std::size_t before = facts.size();
        for (const Rule* rule : stratum.rules) {
            for (const GroundRule& ground : firing(*rule, world, {facts, negated})) {
                facts.insert(ground.demands.begin(), ground.demands.end());
            }
        }
        grows = stratum.recursive && facts.size() > before;
    }
    return facts;
}

/// Every answer stream, and every model of its reduct inside it, lies between the two. They are
/// equal if the rules are stratified.
struct Bounds {
    Facts certain;
    Facts possible;
};

Bounds boundsOf(const Rules& rules, const World& world) {
    Bounds bounds;
    for (const auto& [rank, stratum] : strataOf(rules)) {
        if (!stratum.recursive && bounds.certain == bounds.possible) {
            bounds.certain = leastFixpoint(stratum, world, bounds.certain, bounds.possible);
            bounds.possible = bounds.certain;
            continue;
        }
        const Facts below = bounds.possible;
        for (bool narrows = true; narrows;) {
            const std::size_t before = bounds.certain.size();
            bounds.possible = leastFixpoint(stratum, world, below, bounds.certain);
            bounds.certain = leastFixpoint(stratum, world, bounds.certain, bounds.possible);
            narrows = bounds.certain.size() > before && bounds.certain != bounds.possible;
        }
    }
    return bounds;
}

/// The interpretations between the bounds, each named by the bits of its undecided atoms.
class Search {
public:
    Search(const Rules& rules, const World& world, const Bounds& bounds)
        : world_(world), certain_(bounds.certain) {
        std::ranges::set_difference(bounds.possible, certain_, std::back_inserter(undecided_));
        for (const Rule& rule : rules) {
            if (!rule.head || !undecided_.empty()) {
                std::ranges::move(firing(rule, world, {bounds.possible, certain_}),
                                  std::back_inserter(ground_));
            }
        }
    }

    [[nodiscard]] std::vector<Facts> answerStreams() const {
        std::vector<Facts> answers;
        for (unsigned chosen = 0; chosen < 1U << undecided_.size(); ++chosen) {
            if (isModel(ground_, chosen) && isMinimal(chosen)) {
                answers.push_back(factsOf(chosen));
            }
        }
        return answers;
    }

private:
    [[nodiscard]] Facts factsOf(unsigned chosen) const {
        Facts facts = certain_;
        for (std::size_t i = 0; i < undecided_.size(); ++i) {
            if ((chosen >> i & 1U) != 0) {
                facts.insert(undecided_[i]);
            }
        }
        return facts;
    }

    [[nodiscard]] bool fires(const GroundRule& ground, const Facts& facts) const {
        return Instance(world_, ground.binding).satisfies(ground.rule->body, {facts, facts});
    }

    [[nodiscard]] bool isModel(const std::vector<GroundRule>& rules, unsigned chosen) const {
        const Facts facts = factsOf(chosen);
        return std::ranges::all_of(rules, [&](const GroundRule& ground) {
            return (ground.rule->head && std::ranges::includes(facts, ground.demands)) ||
                   !fires(ground, facts);
        });
    }

    [[nodiscard]] bool isMinimal(unsigned chosen) const {
        const Facts facts = factsOf(chosen);
        std::vector<GroundRule> reduct = ground_;
        std::erase_if(reduct, [&](const GroundRule& ground) { return !fires(ground, facts); });
        for (unsigned fewer = chosen; fewer != 0;) {
            fewer = (fewer - 1) & chosen;
            if (isModel(reduct, fewer)) {
                return false;
            }
        }
        return true;
    }

    const World& world_;
    const Facts& certain_;
    std::vector<Fact> undecided_;
    std::vector<GroundRule> ground_;
};

}  // namespace

std::string predicateOf(const Rule& rule) {
    std::string name;
    if (rule.head) {
        forEachPart(*rule.head, [&](const Formula& part) { name += part.name; });
    }
    return name;
}

std::optional<std::vector<Facts>> answerStreams(const Rules& rules, const World& world) {
    const Bounds bounds = boundsOf(rules, world);
    if (bounds.possible.size() - bounds.certain.size() > maxUndecided) {
        return std::nullopt;
    }
    return Search(rules, world, bounds).answerStreams();
}

}  // namespace starql::test::lars
