// A plan as one SELECT, for a system that lacks the engine. docs/translation.md shows its forms.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "algebra/plan.hpp"
#include "sql/target.hpp"

namespace starql::algebra {

struct TranslatedColumn {
    std::string name;
    ResultType type = ResultType::Text;
};

struct TranslationRequest {
    std::optional<Instant> since;
    std::optional<Instant> until;
    std::vector<TranslatedColumn> columns;  ///< Those of the last query, which follow `time`.
};

/// Throws 0A000 unless all queries of the script are STARQL.
void checkTranslatable(const Script& script);

/// Its rows are in time order. The plan must be of such a script.
std::string translate(const Plan& plan, const sql::Target& target,
                      const TranslationRequest& request);

}  // namespace starql::algebra
