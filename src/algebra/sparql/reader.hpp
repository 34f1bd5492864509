// From the syntax of SPARQL's triples and expressions to those of the algebra.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "algebra/lowering/constants.hpp"
#include "algebra/lowering/context.hpp"
#include "algebra/variables.hpp"

namespace starql::algebra::lowering {

/// The script, the context and the names must outlive it.
class SparqlReader {
public:
    SparqlReader(const Tree& script, const LoweringContext& context, rdf::VariableNames& names,
                 Warnings& warnings);

    /// The triples of a `Group`, with no outputs yet. Their variables come into scope.
    Pattern pattern(const Tree& group);

    /// A variable that is not in scope is unbound.
    Expression expression(const Tree& tree) { return expression(tree, 0); }

    /// Brings a variable into scope. Throws 42601 if it is there already.
    Variable declare(const Tree& name);

    /// The `Variable` trees that `SELECT *` stands for, in the order of the text.
    [[nodiscard]] const std::vector<const Tree*>& visible() const { return visible_; }
    [[nodiscard]] const VariableSet& blankNodes() const { return blankNodes_; }

    /// Throws 22023 if a parameter has not been mentioned.
    void checkParameters() const;

private:
    void addPredicates(const Tree& owner, const rdf::Argument& subject, Pattern& pattern);
    rdf::Argument place(const Tree& term, Pattern& pattern);
    Variable addBlankNode(const std::string& label, Span span);
    const rdf::Term* parameter(const Tree& name);

    Expression expression(const Tree& tree, std::size_t depth);
    Expression variable(const Tree& name);
    Expression application(Function function, const Tree& tree, std::size_t first,
                           std::size_t depth);
    Expression chain(const Tree& tree, std::size_t depth);
    Expression membership(const Tree& tree, std::size_t depth);
    Expression function(const Tree& call, std::size_t depth);

    Allowance allowance_;
    Constants constants_;
    const Parameters* parameters_;
    rdf::VariableNames* names_;
    std::map<std::string, Variable> scope_;  ///< Blank nodes by their labels, with `_:`.
    std::set<std::string> mentioned_;        ///< Parameters.
    std::vector<const Tree*> visible_;
    VariableSet blankNodes_;
};

}  // namespace starql::algebra::lowering
