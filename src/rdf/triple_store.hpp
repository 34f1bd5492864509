// A set of triples that takes little memory, and is searched by predicate and object.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "rdf/term.hpp"

namespace starql::rdf {

/// Subject, predicate and object.
using TripleView = std::array<const Term*, 3>;

class TripleStore {
public:
    TripleStore() = default;
    explicit TripleStore(const std::vector<Triple>& triples);

    [[nodiscard]] std::size_t size() const { return triples_.size(); }

    /// All triples, those with a predicate, or those with an object as well. They last as long as
    /// the store, and come in the order of predicate, object and subject.
    [[nodiscard]] std::vector<TripleView> find(const Term* predicate = nullptr,
                                               const Term* object = nullptr) const;

private:
    /// Predicate, object and subject, as indexes into `terms_`.
    using Entry = std::array<std::uint32_t, 3>;

    std::vector<Term> terms_;     ///< Sorted.
    std::vector<Entry> triples_;  ///< Sorted.
};

}  // namespace starql::rdf
