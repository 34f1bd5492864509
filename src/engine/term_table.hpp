// The shared terms of a pool, each held once, so that equal terms have equal addresses.
#pragma once

#include <cstdint>
#include <memory_resource>
#include <string_view>

#include <boost/unordered/unordered_flat_set.hpp>

#include "engine/value.hpp"

namespace starql::engine {

class TermTable {
public:
    /// The parts of a `SharedTerm` that make it the term it is.
    struct Key {
        rdf::TermKind kind = rdf::TermKind::Literal;
        std::string_view text;
        rdf::Datatype datatype = rdf::Datatype::Other;
        std::string_view annotation;

        bool operator==(const Key&) const = default;
    };

    explicit TermTable(std::pmr::memory_resource* memory) : memory_(memory), terms_(memory) {}

    Value intern(const Key& key, const Value& meaning = {}, bool longNumber = false);
    void remove(SharedTerm* term) noexcept;

private:
    struct Probe {
        const Key* key;
        std::uint32_t hash;
    };

    struct Hash {
        using is_transparent = void;

        std::size_t operator()(const SharedTerm* term) const { return term->hash; }
        std::size_t operator()(const Probe& probe) const { return probe.hash; }
    };

    struct Equal {
        using is_transparent = void;

        bool operator()(const SharedTerm* left, const SharedTerm* right) const {
            return left == right;
        }
        bool operator()(const Probe& probe, const SharedTerm* term) const {
            return *probe.key == Key{term->kind, term->text(), term->datatype, term->annotation()};
        }
    };

    static Value refer(SharedTerm* term);

    std::pmr::memory_resource* memory_;
    boost::unordered_flat_set<SharedTerm*, Hash, Equal,
                              std::pmr::polymorphic_allocator<SharedTerm*>>
        terms_;
};

}  // namespace starql::engine
