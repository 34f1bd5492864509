#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "algebra/model.hpp"

namespace starql::algebra {

/// What gives a query's text its meaning.
struct LoweringContext {
    const Model& model;
    Parameters parameters;
    /// What `NOW` means as an instant. It is called only for a text that depends on it.
    std::function<Instant()> now = [] { return Instant{0}; };
    /// What a query without a window takes for the present, and draws its random numbers from.
    std::function<Instant()> clock = [] { return Instant{0}; };
    std::function<std::uint64_t()> random = [] { return std::uint64_t{0}; };
    std::string_view statement;     ///< The stream of the script to run; empty for its last.
    std::string_view macroLibrary;  ///< A script whose macros every query may call.
    syntax::Dialect dialect = syntax::Dialect::Auto;
    /// The table or view of that name, or null. Without a schema it is looked for on the query's
    /// search path.
    std::function<std::shared_ptr<const sql::Table>(const sql::RelationName&)> findTable =
        [](const sql::RelationName&) { return nullptr; };
    bool live = false;  ///< The query is to run live, where no row after a pulse can be seen.
};

}  // namespace starql::algebra
