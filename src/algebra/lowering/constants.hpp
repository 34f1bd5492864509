// What the IRIs, literals, durations and instants of a script stand for.
#pragma once

#include <cstdint>
#include <string>

#include "algebra/lowering/allowance.hpp"
#include "base/time.hpp"
#include "rdf/term.hpp"
#include "rdf/vocabulary.hpp"
#include "syntax/tree.hpp"

namespace starql::algebra::lowering {

using syntax::Kind;
using syntax::Tree;

/// An instant as it is written, which may depend on the stream that it is used with.
struct WrittenInstant {
    enum class Basis : std::uint8_t {
        Utc,
        LocalTime,  ///< `value` is what a clock in the stream's zone shows.
        TimeUnits,  ///< `value` counts the stream's time unit.
    };

    Basis basis = Basis::Utc;
    std::int64_t value = 0;
    Span span;
};

class Constants {
public:
    /// The script's own prefixes override the `known` ones.
    Constants(const Tree& script, rdf::Prefixes known, Allowance& allowance, Warnings& warnings);

    /// Of an iri, or of a `Name`, which takes the empty prefix.
    std::string iri(const Tree& tree);

    [[nodiscard]] const std::string& base() const { return base_; }

    /// Of any term but a variable.
    rdf::Term term(const Tree& tree);

    /// Between 0 and `maxDuration`.
    Duration duration(const Tree& tree);

    /// Of an `Amount` or an `IsoDuration`, which may not count months or years.
    Duration fixedDuration(const Tree& tree);

    /// Of a `Literal` or a `ShortDuration`.
    WrittenInstant instant(const Tree& tree);

private:
    [[nodiscard]] std::string expand(const Tree& tree) const;
    rdf::Term literal(const Tree& tree);

    rdf::Prefixes prefixes_;
    std::string base_;
    Allowance* allowance_;
    Warnings* warnings_;
};

}  // namespace starql::algebra::lowering
