#include "algebra/compile.hpp"

#include <algorithm>

#include "algebra/locating.hpp"
#include "algebra/simplify.hpp"
#include "algebra/starql/macro_library.hpp"
#include "algebra/unfold.hpp"

namespace starql::algebra {

Script compile(std::string_view text, const LoweringContext& context, Warnings& warnings,
               Optimisation optimisation) {
    return locatingDiagnostics(text, warnings, [&] {
        Script script = lowerStarql(text, withMacroLibrary(context), warnings);
        const auto optimise = [&] {
            if (optimisation == Optimisation::On) {
                std::ranges::for_each(script.queries, simplify);
            }
        };
        optimise();
        unfold(script, context.model, warnings);
        optimise();
        return script;
    });
}

}  // namespace starql::algebra
