#include "algebra/advice.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "algebra/advice/empty_pattern.hpp"
#include "algebra/advice/mismatches.hpp"
#include "algebra/advice/possible_terms.hpp"
#include "algebra/compile.hpp"
#include "algebra/lowering/sources.hpp"
#include "algebra/simplify.hpp"
#include "algebra/unfold.hpp"
#include "algebra/variables.hpp"
#include "syntax/sparql_parser.hpp"
#include "syntax/starql_parser.hpp"

namespace starql::algebra {
namespace {

using namespace advice;

/// A macro repeats its patterns under one span, and a warning is given once for them all.
void warn(Warnings& warnings, std::string_view text, Diagnostic warning) {
    warning.locate(text);
    const auto repeats = [&](const Diagnostic& other) {
        return other.message == warning.message && other.span && warning.span &&
               other.span->begin == warning.span->begin;
    };
    if (std::ranges::none_of(warnings, repeats)) {
        warnings.push_back(std::move(warning));
    }
}

/// A node as it was lowered, and as it is after unfolding. They differ only at the leaves.
struct Pair {
    const Node& lowered;
    const Node& unfolded;

    [[nodiscard]] std::size_t size() const { return lowered.inputs.size(); }
    Pair operator[](std::size_t index) const {
        return {lowered.inputs[index], unfolded.inputs[index]};
    }
};

/// The variables that a fact of a stream is about in every solution.
VariableSet heardOf(Pair node) {
    checkInterrupt();
    if (const auto* pattern = node.lowered.as<Pattern>()) {
        return needsStream(node.unfolded)
                   ? VariableSet(pattern->outputs.begin(), pattern->outputs.end())
                   : VariableSet{};
    }
    VariableSet heard;
    for (std::size_t i = 0; i < node.size() && node.lowered.as<Absent>() == nullptr; ++i) {
        const bool alternative = i > 0 && node.lowered.as<Union>() != nullptr;
        heard = alternative ? heard & heardOf(node[i]) : std::move(heard) | heardOf(node[i]);
    }
    return heard;
}

/// What the conjunctions around a node say.
struct Surroundings {
    Agreement agreement;
    VariableSet matched;  ///< By patterns.
    VariableSet heard;
    bool negated = false;
};

/// Why a node has no solutions.
enum class Obstacle : std::uint8_t { None, EmptyPattern, RowAtTwoStates };

/// By where they begin in the text: whether the patterns made of that place can match. There are
/// several for a macro, a path, or a group that is tried on each graph.
using Prospects = std::map<std::size_t, bool>;

constexpr std::string_view neverMatches = "pattern never matches";

constexpr std::string_view oneObservationHint =
    "An observation that stands for one row is at one state only. Give each state its own "
    "observation, and link both to the sensor; in a macro's pattern, write it as [ ... ].";

class Adviser {
public:
    Adviser(std::string_view text, const Model& model, const Script& script, Warnings& warnings)
        : text_(text), model_(&model), lowered_(&script), unfolded_(script), warnings_(&warnings) {
        Warnings alreadyGiven;
        unfold(unfolded_, model, alreadyGiven);
    }

    void run() && {
        for (; query_ < lowered_->queries.size(); ++query_) {
            Surroundings nothing;
            visit({lowered_->queries[query_].root, unfolded_.queries[query_].root}, nothing);
        }
        std::erase_if(*warnings_, [&](const Diagnostic& warning) {
            return warning.message.starts_with(neverMatches) && warning.span &&
                   prospects_[warning.span->begin];
        });
        for (Diagnostic& mismatch : findMismatches(unfolded_)) {
            warn(*warnings_, text_, std::move(mismatch));
        }
    }

private:
    [[nodiscard]] const rdf::VariableNames& names() const {
        return unfolded_.queries[query_].variables;
    }

    void add(Span span, std::string message, std::string_view hint) {
        warn(*warnings_, text_,
             {.message = std::move(message), .hint = std::string(hint), .span = span});
    }

    /// A pattern adds itself to `around`, for the conjuncts after it.
    Obstacle visit(Pair node, Surroundings& around) {
        checkInterrupt();
        if (const auto* pattern = node.lowered.as<Pattern>()) {
            const Obstacle obstacle = visitPattern(*pattern, node.unfolded, around);
            require(pattern->span.begin, obstacle == Obstacle::None);
            return obstacle;
        }
        if (node.lowered.as<Union>() != nullptr) {
            return visitUnion(node, around);
        }
        if (node.lowered.as<Join>() != nullptr) {
            const Obstacle obstacle = visitJoin(node, around);
            return obstacle == Obstacle::None ? checkRows(node) : obstacle;
        }
        if (const auto* absent = node.lowered.as<Absent>()) {
            visitAbsent(*absent, node[0], around);
            return Obstacle::None;
        }
        if (isolates(node.lowered) || node.lowered.as<Optional>() != nullptr) {
            Surroundings inside = isolates(node.lowered) ? Surroundings() : around;
            for (std::size_t i = 0; i < node.size(); ++i) {
                visit(node[i], inside);
            }
            return Obstacle::None;
        }
        return node.size() == 0 ? Obstacle::None : visit(node[0], around);
    }

    void require(std::size_t place, bool matches) {
        bool& all = prospects_.try_emplace(place, true).first->second;
        all = all && matches;
    }

    Obstacle visitUnion(Pair node, Surroundings& around) {
        Prospects outer = std::exchange(prospects_, {});
        Prospects any;
        Obstacle common = Obstacle::None;
        for (std::size_t i = 0; i < node.size(); ++i) {
            Surroundings own = around;
            const Obstacle obstacle = visit(node[i], own);
            common = i == 0 ? obstacle : std::min(common, obstacle);
            around.matched = std::move(own.matched);
            for (const auto& [place, matches] : std::exchange(prospects_, {})) {
                any[place] = any[place] || matches;
            }
        }
        prospects_ = std::move(outer);
        for (const auto& [place, matches] : any) {
            require(place, matches);
        }
        return common;
    }

    Obstacle visitPattern(const Pattern& pattern, const Node& unfolded, Surroundings& around) {
        around.matched.insert(pattern.outputs.begin(), pattern.outputs.end());
        if (isEmpty(unfolded)) {
            if (const auto hint = whyEmpty(pattern, *lowered_, query_, *model_)) {
                add(pattern.span, std::string(neverMatches), *hint);
            }
            return Obstacle::EmptyPattern;
        }
        if (const auto hint =
                around.agreement.add(unfolded, pattern.outputs, unfolded_.reads, names())) {
            add(pattern.span, fmt::format("{} together with an earlier one", neverMatches), *hint);
            return Obstacle::EmptyPattern;
        }
        return Obstacle::None;
    }

    Obstacle visitJoin(Pair join, Surroundings around) {
        around.heard = std::move(around.heard) | heardOf(join);
        Obstacle found = Obstacle::None;
        for (std::size_t i = 0; i < join.size(); ++i) {
            found = std::max(found, visit(join[i], around));
        }
        return found;
    }

    /// Of a join with no other obstacle, so that only a shared row can make it simplify to nothing.
    static bool wantsRowTwice(Pair join) {
        Query query{.root = join.unfolded};
        simplify(query);
        return isEmpty(query.root);
    }

    Obstacle checkRows(Pair join) {
        const auto atState = std::ranges::find_if(join.lowered.inputs, [](const Node& input) {
            return input.as<Pattern>() != nullptr && input.as<Pattern>()->state;
        });
        if (atState == join.lowered.inputs.end() || !wantsRowTwice(join)) {
            return Obstacle::None;
        }
        add(atState->as<Pattern>()->span,
            "condition never holds: it asks for one observation at two states", oneObservationHint);
        return Obstacle::RowAtTwoStates;
    }

    void visitAbsent(const Absent& absent, Pair body, const Surroundings& around) {
        Surroundings inside = around;
        inside.negated = true;
        if (!absent.forall) {
            visit(body, inside);
        } else if (visitJoin(body, std::move(inside)) != Obstacle::None) {
            add(*absent.forall, "FORALL can never fail: nothing can match its IF part",
                "It holds whatever the values are. Another warning says why nothing matches.");
        } else if (wantsRowTwice(body)) {
            add(*absent.forall, "FORALL can never fail: it asks for one observation at two states",
                oneObservationHint);
        } else if (!around.negated) {
            checkSilence(*absent.forall, heardOf(body) & around.matched, around.heard);
        }
    }

    void checkSilence(Span forall, const VariableSet& subjects, const VariableSet& heard) {
        if (subjects.empty() || !(subjects & heard).empty()) {
            return;
        }
        const std::string& name = names()[*subjects.begin()];
        add(forall, fmt::format("FORALL also holds for a ?{} with no fact in the window", name),
            fmt::format(
                "To leave those out, add AND EXISTS k IN seq ( GRAPH k {{ ... ?{} ... }} ), "
                "or use the macro rising, falling or stuck.",
                name));
    }

    std::string_view text_;
    const Model* model_;
    const Script* lowered_;
    Script unfolded_;
    Warnings* warnings_;
    std::size_t query_ = 0;
    Prospects prospects_;
};

std::optional<Span> placeOf(const std::string& stream, const syntax::Tree& tree, const Model& model,
                            lowering::Constants& constants) {
    checkInterrupt();
    if (const syntax::Tree* name = lowering::streamOf(tree)) {
        const mapping::Stream* found =
            lowering::findStream(model, lowering::streamName(*name, constants));
        if (found != nullptr && found->name == stream) {
            return name->span;
        }
    }
    for (const syntax::Tree& child : tree.children) {
        if (const std::optional<Span> place = placeOf(stream, child, model, constants)) {
            return place;
        }
    }
    return std::nullopt;
}

/// The algebra does not keep the places of sources, so they are looked up in the text.
std::optional<Span> placeOf(const std::string& stream, std::string_view text, const Model& model) {
    const syntax::Tree script =
        syntax::dialectOf(text, syntax::Dialect::Auto) == syntax::Dialect::Starql
            ? syntax::parseStarql(text)
            : syntax::parseSparql(text);
    lowering::Allowance allowance;
    Warnings alreadyGiven;
    lowering::Constants constants(script, model.prefixes, allowance, alreadyGiven);
    return placeOf(stream, script, model, constants);
}

void checkStreams(std::string_view text, const Script& script, const Model& model,
                  Warnings& warnings) {
    std::set<std::string> unmapped;
    for (const Query& query : script.queries) {
        for (const Source& source : query.sources) {
            if (!source.query) {
                unmapped.insert(source.name);
            }
        }
    }
    for (const mapping::Mapping& mapping : model.mappings) {
        if (mapping.time) {
            unmapped.erase(mapping.time->stream);
        }
    }
    for (const std::string& stream : unmapped) {
        warn(warnings, text,
             {.message = fmt::format("stream \"{}\" has no mapping", stream),
              .hint = "Its windows are always empty. Add a mapping whose source reads its relation "
                      "and keeps the time of each row.",
              .span = placeOf(stream, text, model)});
    }
}

}  // namespace

void advise(std::string_view text, const LoweringContext& context, Warnings& warnings) {
    Warnings alreadyGiven;
    const Script script = lower(text, context, alreadyGiven);
    if (script.queries.back().timing.timeline) {
        return;
    }
    checkStreams(text, script, context.model, warnings);
    Adviser(text, context.model, script, warnings).run();
}

}  // namespace starql::algebra
