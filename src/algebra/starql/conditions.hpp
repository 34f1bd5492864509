// From the syntax of WHERE, HAVING and HAVING AGGREGATE to formulas.
#pragma once

#include <string_view>
#include <vector>

#include "algebra/starql/expressions.hpp"
#include "algebra/starql/formula.hpp"

namespace starql::algebra::lowering {

class ConditionReader {
public:
    /// `query` has its macros expanded, and must outlive the reader.
    ConditionReader(const Tree& query, Scope& scope, ExpressionReader& expressions)
        : query_(&query), scope_(&scope), expressions_(&expressions) {}

    /// Each is an `And`, which is empty if the query lacks the clause.
    Formula where();
    Formula having();
    Formula groupFilter();

private:
    Formula read(const Tree& tree);
    Formula connected(Connective connective, const Tree& tree);
    Formula comparisons(const Tree& tree, std::string_view clause);
    Formula chain(const Tree& tree);
    Formula placed(Formula conjunction);
    Formula quantified(const Tree& tree);
    void declare(const Tree& name, Formula& quantifier);
    Formula declareIndexes(const Tree& indexes, Formula& quantifier);
    void checkSequence(const Tree& name) const;
    Formula stateAtom(const Tree& tree);
    void addTriples(const Tree& triples, Pattern& pattern);
    rdf::Argument place(const Tree& term);

    const Tree* query_;
    Scope* scope_;
    ExpressionReader* expressions_;
};

/// Calls `visit(subject, verb, object)` on the trees of each triple of a `Kind::Subject`, with
/// inverse properties turned round.
template <typename Visit>
void forEachTriple(const Tree& subject, const Visit& visit) {
    for (std::size_t i = 1; i < subject.children.size(); ++i) {
        const Tree& verb = subject[i][0];
        for (std::size_t j = 1; j < subject[i].children.size(); ++j) {
            if (verb.kind == Kind::Inverse) {
                visit(subject[i][j], verb[0], subject[0]);
            } else {
                visit(subject[0], verb, subject[i][j]);
            }
        }
    }
}

}  // namespace starql::algebra::lowering
