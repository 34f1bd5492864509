// Lowers a query after those that it reads, whichever languages they are in.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "algebra/lowering/allowance.hpp"
#include "algebra/lowering/context.hpp"
#include "algebra/script.hpp"
#include "algebra/starql/schedule.hpp"

namespace starql::algebra {

/// Parses and lowers a text of any language. Its patterns are not yet unfolded. Errors and warnings
/// have a line and a column.
Script lowerScript(std::string_view text, const LoweringContext& context, Warnings& warnings);

namespace lowering {

/// A parsed text, whose queries are lowered into a cascade on demand.
class Unit {
public:
    Unit() = default;
    Unit(const Unit&) = delete;
    Unit& operator=(const Unit&) = delete;
    virtual ~Unit() = default;

    /// Lowers one query, the last if `statement` is empty, unless that has been done. Gives its
    /// index in the script. `name` stands in if it has none.
    virtual std::size_t lower(std::string_view statement, const std::string& name) = 0;

    /// Checks the rest of the text, and that every parameter has a variable.
    virtual void checkRest() = 0;
};

Error unusedParameter(std::string_view name);

class Cascade {
public:
    explicit Cascade(const LoweringContext& context) : context_(&context) {}

    Script run(std::string_view text, Warnings& warnings) &&;

    /// Adds a declared stream or else a registered query to the sources of `query`. Gives its
    /// clock.
    Clock addSource(const std::string& name, Span use, Query& query);
    /// The same for a query of the script.
    Clock addSource(std::size_t producer, std::string_view name, Span use, Query& query);

    /// To be held while a query is lowered. Throws 42601 if `started` was already set.
    NestingGuard enter(bool& started, std::string_view name, Span use);
    /// Gives the query's index in the script.
    std::size_t add(Query query, Clock clock);

    Allowance& allowance() { return allowance_; }

private:
    std::unique_ptr<Unit> read(std::string_view text, const LoweringContext& context,
                               Warnings& warnings);
    std::size_t lowerRegistered(const RegisteredQuery& registered, Span use);

    const LoweringContext* context_;
    Allowance allowance_;
    Warnings alreadyGiven_;  ///< Those of registered queries.
    std::map<const RegisteredQuery*, std::unique_ptr<Unit>> registered_;
    Script script_;
    std::vector<Clock> clocks_;  ///< Of each query of `script_`.
    int depth_ = 0;
};

}  // namespace lowering
}  // namespace starql::algebra
