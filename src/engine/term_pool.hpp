// Turns terms into values and back.
#pragma once

#include <cstdint>
#include <memory>
#include <memory_resource>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/value.hpp"
#include "mapping/term_map.hpp"
#include "rdf/term.hpp"

namespace starql::engine {

/// Gives each term one representation. It holds a shared term only while some value refers to it,
/// and must outlive its values.
class TermPool {
public:
    /// An IRI that is one of `prefixes` followed by a number takes no memory. Prefixes may repeat;
    /// one that ends in a digit is ignored.
    explicit TermPool(std::pmr::memory_resource* memory, std::vector<std::string> prefixes = {});
    TermPool(const TermPool&) = delete;
    TermPool& operator=(const TermPool&) = delete;
    ~TermPool();

    Value fromTerm(const rdf::TermView& term);
    Value fromTerm(const rdf::Term& term) {
        return fromTerm(rdf::TermView{term.kind, term.text, term.datatype, term.language});
    }

    // All text is UTF-8.
    Value iri(std::string_view text);
    Value blank(std::string_view label);
    Value string(std::string_view text);
    Value languageString(std::string_view text, std::string_view language);
    /// The lexical form need not be valid. The datatype is neither `Other` nor `LangString`.
    Value literal(std::string_view lexical, rdf::Datatype datatype);
    Value literal(std::string_view lexical, std::string_view datatype);

    /// The value must be bound. A state is the `xsd:dateTime` of its time.
    [[nodiscard]] rdf::Term toTerm(const Value& value) const;

    /// Appends the `text` of `toTerm`.
    void appendLexical(std::string& out, const Value& value) const;

    [[nodiscard]] std::optional<std::int32_t> findPrefix(std::string_view prefix) const;

    /// For what else an expression keeps, so that it counts against the budget.
    [[nodiscard]] std::pmr::memory_resource* memory() const { return memory_; }

private:
    std::pmr::memory_resource* memory_;
    std::vector<std::string> prefixes_;  ///< Sorted.
    std::unique_ptr<TermTable> table_;
    std::string scratch_;
};

/// The prefix to give the pool so that the map's IRIs take no memory when its column is a number.
std::optional<std::string> numberedPrefix(const mapping::TermMap& map);

}  // namespace starql::engine
