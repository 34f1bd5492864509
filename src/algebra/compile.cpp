#include "algebra/compile.hpp"

#include <algorithm>

#include "algebra/simplify.hpp"
#include "algebra/unfold.hpp"

namespace starql::algebra {

Script compile(std::string_view text, const LoweringContext& context, Warnings& warnings,
               Optimisation optimisation) {
    return locatingErrors(text, [&] {
        Script script = lowerStarql(text, context, warnings);
        const auto optimise = [&] {
            if (optimisation == Optimisation::On) {
                std::ranges::for_each(script.queries, simplify);
            }
        };
        optimise();
        unfold(script, context.model, warnings);
        optimise();
        for (Diagnostic& warning : warnings) {
            warning.locate(text);
        }
        return script;
    });
}

}  // namespace starql::algebra
