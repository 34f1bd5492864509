// What the readers of the functional syntax and of OWL/XML share: names, literals, and the checks
// and the meaning of constructs.
#pragma once

#include <cstddef>
#include <set>
#include <string_view>
#include <vector>

#include "ontology/construct.hpp"
#include "ontology/ontology.hpp"
#include "ontology/signature.hpp"
#include "rdf/graph_builder.hpp"
#include "rdf/vocabulary.hpp"

namespace starql::ontology {

/// Takes the content of `Ontology(...)` in the order of the functional syntax. A call throws as
/// soon as it departs from OWL's grammar, without a span, so the reader's place is the fault's.
class OntologyBuilder {
public:
    OntologyBuilder(std::size_t documentSize, std::string_view scope);

    void open(std::string_view keyword);
    /// `found` describes the term for an error.
    void add(Sorts sorts, rdf::Term term, std::string_view found);
    void addCardinality(std::string_view digits);
    void addAnonymousIndividual(std::string_view label);
    /// `datatype` and `language` may be empty.
    void addLiteral(std::string_view text, std::string_view datatype, std::string_view language);
    void close();

    /// The innermost open construct, with its arguments so far.
    [[nodiscard]] const Construct& current() const { return open_.back().construct; }
    /// The number of open constructs, not counting the ontology.
    [[nodiscard]] std::size_t depth() const { return open_.size() - 1; }
    /// Throws, saying what the innermost construct expects in place of `found`.
    [[noreturn]] void refuse(std::string_view found) const { open_.back().check.refuse(found); }

    /// `prefix` has no colon.
    void setPrefix(std::string_view prefix, std::string_view iri);
    rdf::Term expand(std::string_view abbreviated);
    rdf::Term resolve(std::string_view reference, std::string_view base);

    Ontology finish() &&;

private:
    struct Open {
        Construct construct;
        Sorts sort;
        ArgumentCheck check;
    };

    void push(const Signature& signature);
    void addAxiom(Construct axiom);
    void declare(const Construct& declaration);
    bool addAssertion(const Construct& axiom);

    std::vector<Open> open_;
    rdf::Prefixes prefixes_ = rdf::standardPrefixes();
    rdf::GraphBuilder assertions_;
    std::set<Construct> distinctAxioms_;
    std::vector<const Construct*> axioms_;  ///< In the order of the text.
    std::set<rdf::Term> individuals_;       ///< Those that are declared.
    Ontology ontology_;
};

}  // namespace starql::ontology
