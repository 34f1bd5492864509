#include "algebra/cascade.hpp"

#include <utility>

#include "algebra/locating.hpp"
#include "algebra/lower_lars.hpp"
#include "algebra/lower_sparql.hpp"
#include "algebra/lower_starql.hpp"
#include "algebra/lowering/sources.hpp"
#include "syntax/nesting.hpp"

namespace starql::algebra {
namespace lowering {
namespace {

void moveSpans(Node& node, Span span) {
    if (auto* pattern = node.as<Pattern>()) {
        pattern->span = span;
    } else if (auto* absent = node.as<Absent>(); absent != nullptr && absent->forall) {
        absent->forall = span;
    }
    for (Node& input : node.inputs) {
        moveSpans(input, span);
    }
}

}  // namespace

Error unusedParameter(std::string_view name) {
    return {ErrorCode::InvalidValue, "query has no variable for parameter \"{}\"", name};
}

Script Cascade::run(std::string_view text, Warnings& warnings) && {
    const std::unique_ptr<Unit> unit = read(text, *context_, warnings);
    const std::size_t needed = unit->lower(context_->statement, "") + 1;
    unit->checkRest();
    script_.queries.resize(needed);
    return std::move(script_);
}

std::unique_ptr<Unit> Cascade::read(std::string_view text, const LoweringContext& context,
                                    Warnings& warnings) {
    switch (syntax::dialectOf(text, context.dialect)) {
    case syntax::Dialect::Starql: return readStarql(text, context, *this, warnings);
    case syntax::Dialect::Lars: return readLars(text, context, *this, warnings);
    default: return readSparql(text, context, *this, warnings);
    }
}

Clock Cascade::addSource(const std::string& name, Span use, Query& query) {
    checkInterrupt();
    const Model& model = context_->model;
    if (const mapping::Stream* stream = findStream(model, name)) {
        query.sources.push_back({.name = stream->name});
        return {&model, stream};
    }
    return addSource(lowerRegistered(registeredQuery(model, name, use), use), name, use, query);
}

Clock Cascade::addSource(std::size_t producer, std::string_view name, Span use, Query& query) {
    const Query& source = script_.queries[producer];
    if (source.timing.once) {
        throw Error(ErrorCode::Syntax, "query \"{}\" has no window, so it cannot be a source", name)
            .at(use);
    }
    if (source.constructed.empty()) {
        throw Error(ErrorCode::Syntax, "{} \"{}\" cannot be a source",
                    source.timing.timeline ? "LARS program" : "SELECT stream", name)
            .hint("Only a CONSTRUCT stream yields facts.")
            .at(use);
    }
    query.sources.push_back({.name = source.name, .query = producer});
    return clocks_[producer];
}

NestingGuard Cascade::enter(bool& started, std::string_view name, Span use) {
    if (std::exchange(started, true)) {
        throw Error(ErrorCode::Syntax, "stream \"{}\" depends on itself", name).at(use);
    }
    return syntax::nestAt(depth_, "cascade of streams", use);
}

std::size_t Cascade::add(Query query, Clock clock) {
    script_.queries.push_back(std::move(query));
    clocks_.push_back(clock);
    return script_.queries.size() - 1;
}

/// Its errors are located in its own text. Its patterns take the span of `use`, as later stages
/// know only the text that is run, and its warnings were given when it was registered.
std::size_t Cascade::lowerRegistered(const RegisteredQuery& registered, Span use) {
    const std::size_t before = script_.queries.size();
    try {
        std::unique_ptr<Unit>& unit = registered_[&registered];
        if (!unit) {
            LoweringContext context = *context_;
            context.parameters = registered.parameters;
            context.now = [at = registered.registeredAt] { return at; };
            context.dialect = registered.dialect;
            unit = read(registered.text, context, alreadyGiven_);
        }
        const std::size_t index = unit->lower(registered.statement, registered.name);
        script_.queries[index].name = registered.name;
        for (std::size_t i = before; i < script_.queries.size(); ++i) {
            moveSpans(script_.queries[i].root, use);
        }
        return index;
    } catch (Error& error) {
        Diagnostic& diagnostic = error.diagnostic();
        diagnostic.locate(registered.text);
        if (diagnostic.context.empty()) {
            diagnostic.context = fmt::format("registered query \"{}\"", registered.name);
        }
        throw;
    }
}

}  // namespace lowering

Script lowerScript(std::string_view text, const LoweringContext& context, Warnings& warnings) {
    return locatingDiagnostics(text, warnings,
                               [&] { return lowering::Cascade(context).run(text, warnings); });
}

}  // namespace starql::algebra
