// The predicates of a program, and where their atoms come from.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "algebra/cascade.hpp"
#include "algebra/lars/occurrences.hpp"

namespace starql::algebra::lowering::lars {

/// What a directive binds a predicate to: columns of a table, or else a class or a property.
struct Origin {
    std::shared_ptr<const sql::Table> table;
    std::vector<std::size_t> columns;
    std::string iri;
    Span span;
};

struct Predicate {
    enum class Class : std::uint8_t { Background, Stream, Derived };

    std::string name;
    std::size_t arity = 0;
    std::int64_t number = 0;  ///< Its place in the order of names and arities.
    Class kind = Class::Background;
    std::optional<Origin> origin;
    Source stream;                   ///< Of a stream predicate, without a window.
    std::vector<const Rule*> rules;  ///< Of a background predicate: its facts.
    /// Its atoms have a column for their point. Without `@` and box heads they need none, as all
    /// hold at `now`, and so they stay the same rows while time passes.
    bool dated = false;
    bool shown = false;
    bool undecided = false;  ///< It depends on a cycle through negation.

    /// The columns of its atoms: the point if it is dated, and the arguments.
    [[nodiscard]] std::size_t width() const { return arity + (dated ? 1 : 0); }
};

class Predicates {
public:
    /// The program must outlive it. Warns of each predicate that nothing defines.
    Predicates(const Program& program, const LoweringContext& context, Cascade& cascade,
               Constants& constants, Warnings& warnings);

    [[nodiscard]] const Predicate& of(const Formula& atom) const {
        return all_.at({atom.name, atom.terms.size()});
    }
    /// By number.
    [[nodiscard]] const std::vector<Predicate*>& all() const { return ordered_; }
    [[nodiscard]] const std::vector<const Predicate*>& streams() const { return streams_; }
    [[nodiscard]] bool isUndecided(const Formula& formula) const;

    /// That of the first stream.
    [[nodiscard]] const std::optional<Clock>& clock() const { return clock_; }

private:
    Predicate& add(const std::string& name, std::size_t arity);
    void declare(const Declaration& declaration, const LoweringContext& context, Cascade& cascade,
                 Constants& constants);
    void define(const Rule& rule);
    void show(const Signature& signature);
    void use(const Formula& atom, Warnings& warnings);
    void check(const Partition& partition) const;
    [[nodiscard]] std::string hintOn(const std::string& name, std::size_t arity) const;

    std::map<std::pair<std::string, std::size_t>, Predicate> all_;
    std::vector<Predicate*> ordered_;
    std::vector<const Predicate*> streams_;
    std::optional<Clock> clock_;
};

}  // namespace starql::algebra::lowering::lars
