#include "algebra/compile.hpp"

#include <algorithm>

#include "algebra/cascade.hpp"
#include "algebra/locating.hpp"
#include "algebra/simplify.hpp"
#include "algebra/starql/macro_library.hpp"

namespace starql::algebra {

Script lower(std::string_view text, const LoweringContext& context, Warnings& warnings) {
    return lowerScript(text, withMacroLibrary(context), warnings);
}

Script compile(std::string_view text, const LoweringContext& context, Warnings& warnings,
               Optimisation optimisation) {
    return locatingDiagnostics(text, warnings, [&] {
        Script script = lower(text, context, warnings);
        const auto optimise = [&] {
            if (optimisation == Optimisation::On) {
                std::ranges::for_each(script.queries, simplify);
            }
        };
        optimise();
        unfold(script, context.model, warnings, optimisation, context.findTable);
        optimise();
        return script;
    });
}

}  // namespace starql::algebra
