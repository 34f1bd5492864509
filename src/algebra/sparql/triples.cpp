#include "algebra/sparql/triples.hpp"

#include <utility>

namespace starql::algebra::lowering::sparql {
namespace {

constexpr std::size_t maxTriplesOfBlock = 1000;

class TripleReader {
public:
    TripleReader(Lowering& lowering, const std::function<rdf::Argument(const Tree&)>& variable)
        : lowering_(&lowering), variable_(&variable) {}

    Triples read(std::span<const Tree* const> subjects) && {
        for (const Tree* subject : subjects) {
            addPredicates(*subject, place((*subject)[0]));
        }
        return std::move(triples_);
    }

private:
    void addPredicates(const Tree& owner, const rdf::Argument& subject) {
        for (const Tree& predicate : owner.children) {
            for (std::size_t i = 1;
                 predicate.kind == Kind::Predicate && i < predicate.children.size(); ++i) {
                if (predicate[0].kind == Kind::Variable) {
                    add({subject, place(predicate[0]), place(predicate[i])}, predicate[i].span);
                } else {
                    addPath(subject, predicate[0], place(predicate[i]));
                }
            }
        }
    }

    void addPath(rdf::Argument from, const Tree& path, const rdf::Argument& to) {
        if (isProperty(path)) {
            add({from, place(path), to}, path.span);
        } else if (path.kind == Kind::Inverse) {
            addPath(to, path[0], from);
        } else if (path.kind == Kind::PathSequence) {
            for (const Tree& step : path.children) {
                const rdf::Argument next = &step == &path.children.back() ? to : addBlankNode();
                addPath(std::exchange(from, next), step, next);
            }
        } else {
            triples_.paths.push_back({std::move(from), &path, to});
        }
    }

    void add(rdf::TriplePattern triple, Span span) {
        lowering_->countTriple(span);
        if (triples_.plain.size() == maxTriplesOfBlock) {
            throw Error(ErrorCode::LimitExceeded, "pattern has more than {} triples",
                        maxTriplesOfBlock)
                .at(span);
        }
        triples_.plain.push_back(std::move(triple));
    }

    rdf::Argument place(const Tree& term) {
        lowering_->allowance().spend(term.text.size(), term.span);
        switch (term.kind) {
        case Kind::Variable: return (*variable_)(term);
        case Kind::Collection: return collection(term);
        case Kind::BlankNode: {
            const Variable node = addBlankNode();
            addPredicates(term, node);
            return node;
        }
        case Kind::BlankLabel: {
            const auto [entry, fresh] = labels_.try_emplace(term.text);
            if (fresh) {
                entry->second = addBlankNode();
                triples_.labels.push_back(&term);
            }
            return entry->second;
        }
        default: return lowering_->constants().term(term);
        }
    }

    rdf::Argument collection(const Tree& list) {
        const auto term = [](std::string_view name) {
            return rdf::iri(fmt::format("{}{}", rdf::rdfNamespace, name));
        };
        rdf::Argument rest = term("nil");
        for (std::size_t i = list.children.size(); i-- > 0;) {
            const Variable cell = addBlankNode();
            add({cell, term("first"), place(list[i])}, list[i].span);
            add({cell, term("rest"), std::exchange(rest, cell)}, list[i].span);
        }
        return rest;
    }

    Variable addBlankNode() {
        rdf::VariableNames& names = lowering_->names();
        return *triples_.blankNodes.insert(names.add(fmt::format("_{}", names.size()))).first;
    }

    Lowering* lowering_;
    const std::function<rdf::Argument(const Tree&)>* variable_;
    std::map<std::string, Variable> labels_;
    Triples triples_;
};

}  // namespace

bool isProperty(const Tree& path) {
    return path.kind == Kind::Iri || path.kind == Kind::PrefixedName || path.kind == Kind::Type;
}

Triples readTriples(std::span<const Tree* const> subjects, Lowering& lowering,
                    const std::function<rdf::Argument(const Tree&)>& variable) {
    return TripleReader(lowering, variable).read(subjects);
}

}  // namespace starql::algebra::lowering::sparql
