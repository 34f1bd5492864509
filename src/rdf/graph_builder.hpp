// What the readers of all RDF syntaxes share: IRIs, blank nodes and the set of triples.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "rdf/document.hpp"
#include "rdf/term.hpp"

namespace starql::rdf {

/// Prefixes, bases and entities let a short document stand for an enormous graph, so every function
/// throws 54000 once the terms outgrow the document by far. Errors have no span.
class GraphBuilder {
public:
    GraphBuilder(std::size_t documentSize, std::string_view scope);

    /// Throws 42601 for a character that no IRI has.
    Term resolve(std::string_view reference, std::string_view base);
    Term labelledBlank(std::string_view label);
    Term freshBlank();

    /// Does nothing if the triple is there already.
    void add(Triple triple);
    /// Counts text that a reader derives from the document and holds itself.
    void charge(std::size_t bytes);

    /// The triples that follow stand at this offset of the document.
    void reach(std::size_t offset) { offset_ = offset; }
    void declareBase(std::string_view base);

    Graph finish() && { return std::move(graph_); }

private:
    std::string scope_;
    std::size_t allowance_;
    std::size_t blankCount_ = 0;
    std::unordered_map<std::string, Term> blanks_;
    std::size_t offset_ = 0;
    Graph graph_;
    std::unordered_multimap<std::size_t, std::size_t> indexesByHash_;
};

}  // namespace starql::rdf
