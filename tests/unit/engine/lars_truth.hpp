// When a LARS formula is true, straight from the definitions.
#pragma once

#include <set>

#include "engine/lars_case.hpp"
#include "syntax/lars_program.hpp"

namespace starql::test::lars {

using syntax::lars::Formula;
using syntax::lars::Term;

struct Fact {
    Point at = 0;
    std::string predicate;
    std::vector<Constant> arguments;

    auto operator<=>(const Fact&) const = default;
};

using Facts = std::set<Fact>;
using Binding = std::map<std::string, Constant>;

struct Stream {
    Point first = 0;
    Point last = -1;
    std::vector<const Fact*> atoms;  ///< Oldest first, and all on the timeline.

    [[nodiscard]] bool has(Point point) const { return first <= point && point <= last; }
};

/// What is fixed in one evaluation.
struct World {
    Stream whole;
    const Facts& background;  ///< At point 0.
    Point now = 0;
    Duration tick = oneSecond;
};

/// The derived atoms that are true under an even and under an odd number of negations. With one set
/// for both, truth is classical; with a lower and an upper bound, it is certain or possible.
struct Derived {
    const Facts& even;
    const Facts& odd;
};

Point pointsIn(const syntax::lars::Length& length, Duration tick);

/// A rule with a value for each of its variables.
class Instance {
public:
    Instance(const World& world, const Binding& binding) : world_(world), binding_(binding) {}

    /// None if it is undefined.
    [[nodiscard]] std::optional<Constant> valueOf(const Term& term) const;
    [[nodiscard]] bool defines(const Formula& formula) const;

    // These take formulas that it defines.
    [[nodiscard]] bool satisfies(const Formula& formula, Derived derived) const {
        return holds(formula, world_.whole, world_.now, derived);
    }
    [[nodiscard]] std::vector<Fact> demandsOf(const Formula& head) const;

private:
    [[nodiscard]] bool holds(const Formula& formula, const Stream& stream, Point point,
                             Derived derived) const;
    [[nodiscard]] bool holdsAtom(const Formula& atom, const Stream& stream, Point point,
                                 const Facts& derived) const;
    [[nodiscard]] bool holdsThroughout(const Formula& formula, const Stream& stream, Point first,
                                       Point last, Derived derived) const;
    [[nodiscard]] bool holdsMaximally(const Formula& maximal, const Stream& stream,
                                      Derived derived) const;
    [[nodiscard]] Stream cut(const Formula& window, const Stream& stream, Point point) const;
    [[nodiscard]] std::optional<Point> pointOf(const Term& term) const;

    const World& world_;
    const Binding& binding_;
};

}  // namespace starql::test::lars
