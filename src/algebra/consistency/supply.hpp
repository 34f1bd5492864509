// Which terms the mappings and assertions can put in a concept or a role. A check that no terms can
// fail is never unfolded, and most are such.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "algebra/model.hpp"
#include "mapping/stated_triples.hpp"
#include "ontology/tbox.hpp"

namespace starql::algebra::consistency {

/// The violations that are looked for.
enum class Scope : std::uint8_t {
    Static,   ///< Those among static facts.
    Streams,  ///< Those that involve a fact of a stream.
};

/// One way in which terms come about.
struct Origin {
    const mapping::TermShape* shape = nullptr;  ///< Null for assertions, which may give any term.
    bool inScope = false;                       ///< Its facts make a violation count.

    auto operator<=>(const Origin&) const = default;
};

using Origins = std::set<Origin>;

/// Refers to the model and the TBox. Its answers are false only where there is no such violation.
class Supply {
public:
    Supply(const Model& model, const ontology::TBox& tbox, Scope scope);

    const Origins& membersOf(const ontology::Concept& basic);
    /// Of the terms that the role leads away from, in pairs of named individuals and values.
    const Origins& startsOf(const ontology::Role& role);

    static bool mayExist(const Origins& origins);
    bool mayMeet(const Origins& first, const Origins& second);
    [[nodiscard]] bool mayViolate(const ontology::Range& range) const;

private:
    void add(const mapping::Occurrence& occurrence, Origins& origins);
    const mapping::TermShape* intern(const mapping::TermShape& shape);
    [[nodiscard]] bool isInScope(const mapping::Mapping& mapping) const;

    const ontology::TBox* tbox_;
    Scope scope_;
    mapping::StatedTriples stated_;
    std::map<ontology::Concept, Origins> members_;
    std::map<ontology::Role, Origins> starts_;
    /// One of each set of equal shapes, by their fixed text.
    std::map<std::vector<std::string>, std::vector<const mapping::TermShape*>> shapes_;
    std::map<std::pair<const mapping::TermShape*, const mapping::TermShape*>, bool> overlaps_;
};

}  // namespace starql::algebra::consistency
