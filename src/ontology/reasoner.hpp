// The questions that one rewriting asks of the TBox, each answered once.
#pragma once

#include <array>
#include <bitset>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "ontology/atom.hpp"
#include "ontology/tbox.hpp"

namespace starql::ontology {

/// What follows for an individual from some of its concepts.
struct Type {
    Classes classes;
    std::vector<std::size_t> promises;  ///< Indexes into `TBox::promises`.
};

/// A set of names, one bit for each. Different names may share a bit.
using Signature = std::bitset<1024>;

/// The names that it is given must outlive it.
class Reasoner {
public:
    explicit Reasoner(const TBox& tbox) : tbox_(&tbox) {}

    [[nodiscard]] const TBox& tbox() const { return *tbox_; }

    /// A copy of `name` that lives as long as the reasoner.
    std::string_view keep(const std::string& name) { return *names_.insert(name).first; }

    const Type& typeOf(ConceptKind kind, std::string_view name);
    /// The type of the unnamed individual that keeps a promise.
    const Type& typeOf(std::size_t promise);

    /// Whether `sub(x, y)` implies `super(x, y)`, or `super(y, x)` if `inverse`.
    bool implies(std::string_view sub, std::string_view super, bool inverse);

    /// `atoms` match among the nodes of `facts` only if all that they need is what those supply.
    [[nodiscard]] Signature needs(const Atoms& atoms) const;
    Signature supplies(const Atoms& facts);

    /// Accounts for work, as matching is exponential at worst. Throws 54000 at a fixed amount.
    void spend(std::size_t steps);

private:
    /// By property: whether it is above forwards, and whether backwards.
    using Supers = std::map<std::string, std::array<bool, 2>, std::less<>>;

    [[nodiscard]] Type close(std::vector<Concept> concepts) const;
    const Supers& supersOf(std::string_view property);

    const TBox* tbox_;
    std::set<std::string> names_;
    std::map<std::pair<ConceptKind, std::string_view>, Type> conceptTypes_;
    std::map<std::size_t, Type> promisedTypes_;
    std::map<std::string_view, Supers> supers_;
    std::size_t steps_ = 0;
};

}  // namespace starql::ontology
