#include "rdf/graph_builder.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/interrupt.hpp"
#include "rdf/iri.hpp"

namespace starql::rdf {
namespace {

constexpr std::size_t freeBytes = std::size_t{64} << 20U;
constexpr std::size_t maxExpansion = 200;
constexpr std::size_t maxBytes = std::size_t{1} << 30U;
constexpr std::size_t maxTriples = 4'000'000;

}  // namespace

GraphBuilder::GraphBuilder(std::size_t documentSize, std::string_view scope)
    : scope_(scope), allowance_(std::min(freeBytes + maxExpansion * documentSize, maxBytes)) {}

Term GraphBuilder::resolve(std::string_view reference, std::string_view base) {
    Term term{.text = resolveIri(reference, base)};
    charge(term.text.size());
    if (!hasOnlyIriCharacters(term.text)) {
        throw Error(ErrorCode::Syntax, "invalid character in IRI \"{}\"", term.text)
            .hint("Percent-encode it; a space is %20.");
    }
    return term;
}

Term GraphBuilder::labelledBlank(std::string_view label) {
    const auto [entry, isNew] = blanks_.try_emplace(std::string(label));
    if (isNew) {
        entry->second = freshBlank();
    }
    return entry->second;
}

Term GraphBuilder::freshBlank() {
    return blank(fmt::format("{}_b{}", scope_, ++blankCount_));
}

void GraphBuilder::add(Triple triple) {
    std::size_t hash = 0;
    for (const Term* term : {&triple.subject, &triple.predicate, &triple.object}) {
        for (const std::string* part : {&term->text, &term->datatype, &term->language}) {
            charge(part->size());
            hash = hash * 31 + std::hash<std::string>{}(*part);
        }
    }
    const auto [first, last] = indexesByHash_.equal_range(hash);
    std::vector<Triple>& triples = graph_.triples;
    if (std::none_of(first, last, [&](const auto& at) { return triples[at.second] == triple; })) {
        if (triples.size() == maxTriples) {
            throw Error(ErrorCode::LimitExceeded, "document has more than {} triples", maxTriples)
                .hint("Keep so many facts in a table, and map it.");
        }
        indexesByHash_.emplace(hash, triples.size());
        triples.push_back(std::move(triple));
        graph_.offsets.push_back(offset_);
    }
}

void GraphBuilder::declareBase(std::string_view base) {
    if (graph_.declaredBase.empty() && isAbsolute(base)) {
        graph_.declaredBase = base;
    }
}

void GraphBuilder::charge(std::size_t bytes) {
    checkInterrupt();
    if (bytes > allowance_) {
        throw Error(ErrorCode::LimitExceeded, "document expands to too much text")
            .detail(fmt::format("The limit is {} MB plus {} times its size, and {} MB at most.",
                                freeBytes >> 20U, maxExpansion, maxBytes >> 20U));
    }
    allowance_ -= bytes;
}

}  // namespace starql::rdf
