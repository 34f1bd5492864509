#include "algebra/sparql/block.hpp"

#include <utility>

#include "algebra/sparql/counting.hpp"
#include "algebra/sparql/paths.hpp"

namespace starql::algebra::lowering::sparql {
namespace {

const Binding* certainAmong(std::span<const Bindings* const> scopes, const std::string& name) {
    for (const Bindings* bindings : scopes) {
        if (const auto found = bindings->find(name);
            found != bindings->end() && found->second.certain) {
            return &found->second;
        }
    }
    return nullptr;
}

class Block {
public:
    Block(const Environment& environment, const Bindings& before)
        : environment_(environment.within(before)), lowering_(environment.lowering) {}

    Solutions lower(std::span<const Tree* const> subjects, const Tree& group) && {
        Triples triples =
            readTriples(subjects, *lowering_, [&](const Tree& name) { return variable(name); });
        for (const Tree* label : triples.labels) {
            lowering_->claimLabel(*label, *subjects.front());
        }
        VariableSet confined = confinedVariables() | triples.blankNodes;
        for (const Path& path : triples.paths) {
            confined = confined - setOf(variablesAt(path.from, path.to));
        }
        const Pattern whole{.triples = std::move(triples.plain),
                            .span = {subjects.front()->span.begin, subjects.back()->span.end},
                            .graph = environment_.graph};
        for (Pattern& part : connectedParts(whole)) {
            addPattern(std::move(part), confined, triples.blankNodes & confined);
        }
        for (const Tree& part : group.children) {
            if (part.kind == Kind::Filter && !triples.paths.empty()) {
                addStarts(part[0]);
            }
        }
        addPaths(std::move(triples.paths));
        if (!environment_.counted) {
            std::erase_if(solutions_.bindings, [&](const auto& entry) {
                return confined.contains(entry.second.variable);
            });
        }
        return std::move(solutions_);
    }

private:
    /// Takes over the variable of the context where that is certain, so that paths can start there.
    rdf::Argument variable(const Tree& name) {
        ++occurrences_[name.text];
        const auto [entry, fresh] = solutions_.bindings.try_emplace(name.text);
        if (const rdf::Term* value = lowering_->parameter(name)) {
            if (environment_.demand->occurrences) {
                solutions_.bindings.erase(entry);
            } else if (fresh) {
                entry->second = {lowering_->names().add(name.text), true, name.span.begin};
                solutions_.conjuncts.push_back(
                    {.operation = Values{{entry->second.variable}, {{*value}}}});
            }
            return *value;
        }
        if (fresh) {
            const Binding* known = certainAmong(environment_.outer, name.text);
            entry->second = {known != nullptr ? known->variable : lowering_->names().add(name.text),
                             true, name.span.begin};
            if (known != nullptr || certainAmong(environment_.earlier, name.text) != nullptr) {
                known_.bound.insert(entry->second.variable);
            }
        }
        return entry->second.variable;
    }

    /// Those that nothing outside the block uses.
    [[nodiscard]] VariableSet confinedVariables() const {
        VariableSet confined;
        const auto& all = environment_.demand->occurrences;
        for (const auto& [name, binding] : solutions_.bindings) {
            if (all && all->at(name) == occurrences_.at(name)) {
                confined.insert(binding.variable);
            }
        }
        return confined;
    }

    void addPattern(Pattern pattern, const VariableSet& confined, const VariableSet& blankNodes) {
        for (const rdf::TriplePattern& triple : pattern.triples) {
            known_.addNode(triple.subject);
            known_.addNode(triple.object);
        }
        const VariableSet all = variablesOf(pattern.triples);
        if (environment_.counted) {
            solutions_.conjuncts.push_back(
                countedSolutions(std::move(pattern), all & blankNodes, *lowering_));
            return;
        }
        pattern.outputs = listOf(all - confined);
        pattern.unnamed = listOf(all & (environment_.demand->unnamed ? confined : blankNodes));
        solutions_.conjuncts.push_back({.operation = std::move(pattern)});
    }

    /// Binds the variables that a filter equates with an IRI, for paths to start there.
    void addStarts(const Tree& condition) {
        checkInterrupt();
        if (condition.kind == Kind::And) {
            for (const Tree& operand : condition.children) {
                addStarts(operand);
            }
        } else if (condition.kind == Kind::Comparison && condition[1].text == "=") {
            addStart(condition[0], condition[2]);
            addStart(condition[2], condition[0]);
        }
    }

    void addStart(const Tree& name, const Tree& value) {
        const auto binding = solutions_.bindings.find(name.text);
        if (name.kind != Kind::Variable || binding == solutions_.bindings.end()) {
            return;
        }
        const rdf::Term* given =
            value.kind == Kind::Variable ? lowering_->parameter(value) : nullptr;
        if (isProperty(value) || (given != nullptr && given->kind == rdf::TermKind::Iri)) {
            const Variable start = binding->second.variable;
            solutions_.conjuncts.push_back(
                {.operation = Values{
                     {start}, {{given != nullptr ? *given : lowering_->constants().term(value)}}}});
            known_.bound.insert(start);
        }
    }

    void addPaths(std::vector<Path> paths) {
        while (!paths.empty()) {
            checkInterrupt();
            auto next = std::ranges::find_if(paths, [&](const Path& path) {
                return known_.has(path.from) || known_.has(path.to);
            });
            next = next == paths.end() ? paths.begin() : next;
            solutions_.conjuncts.push_back(lowerPath(*next, known_, environment_));
            known_.addNode(next->from);
            known_.addNode(next->to);
            paths.erase(next);
        }
    }

    Environment environment_;
    Lowering* lowering_;
    std::map<std::string, std::size_t> occurrences_;
    Known known_;
    Solutions solutions_;
};

}  // namespace

void addBlock(std::span<const Tree* const> subjects, const Tree& group,
              const Environment& environment, Solutions& solutions) {
    Solutions own = Block(environment, solutions.bindings).lower(subjects, group);
    environment.substitute(own);
    join(solutions, std::move(own), environment.lowering->names());
}

}  // namespace starql::algebra::lowering::sparql
