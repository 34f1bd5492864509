// Reads RDF documents. Nothing is ever fetched.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "rdf/term.hpp"

namespace starql::rdf {

enum class Format : std::uint8_t { Turtle, NTriples, TriG, NQuads, RdfXml };

/// `name`, unless it is `auto`: then the name of the syntax that the text is in, which may also be
/// `owlxml` or `functional`. Throws 0A000 for well-known syntaxes that have no reader.
std::string_view detectedFormat(std::string_view name, std::string_view text);

/// The format that a user's name stands for; `auto` looks at the text. Throws for any other name.
Format formatOf(std::string_view name, std::string_view text);

/// The triples of all graphs in UTF-8 `text`. Blank labels start with `scope`, which keeps those of
/// different documents apart. Each triple comes once, in the order of the text. Relative IRIs stay
/// relative where there is no base. Errors have a line and a column.
std::vector<Triple> readTriples(std::string_view text, Format format, std::string_view base,
                                std::string_view scope);

struct Graph {
    std::vector<Triple> triples;
    /// Where the object of each triple stands in the text; in XML, a tag of its element.
    std::vector<std::size_t> offsets;
    std::string declaredBase;  ///< The first absolute `@base` or `xml:base`; may be empty.
};

/// Like `readTriples`, for a reader that has errors of its own to locate.
Graph readGraph(std::string_view text, Format format, std::string_view base,
                std::string_view scope);

}  // namespace starql::rdf
