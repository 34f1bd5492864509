// From STARQL text to the algebra.
#pragma once

#include <string_view>

#include "algebra/model.hpp"
#include "algebra/script.hpp"

namespace starql::algebra {

struct LoweringContext {
    const Model& model;
    Parameters parameters;
    Instant now = 0;                ///< What `START = NOW` means.
    std::string_view statement;     ///< The stream of the script to run; empty for its last.
    std::string_view macroLibrary;  ///< A script whose macros every query may call.
    syntax::Dialect dialect = syntax::Dialect::Auto;
};

/// The chosen query, after the queries of the script and of the model that feed it. Its patterns
/// are not yet unfolded. Throws, with a line and a column, if the text is wrong or unsafe.
Script lowerStarql(std::string_view text, const LoweringContext& context, Warnings& warnings);

}  // namespace starql::algebra
