#include "algebra/lower_starql.hpp"

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "algebra/locating.hpp"
#include "algebra/starql/answer.hpp"
#include "algebra/starql/head.hpp"
#include "algebra/starql/macros.hpp"
#include "algebra/starql/sources.hpp"
#include "syntax/nesting.hpp"
#include "syntax/starql_parser.hpp"
#include "syntax/tokens.hpp"

namespace starql::algebra {
namespace lowering {
namespace {

using syntax::equalsIgnoringCase;

struct Statement {
    std::string name;
    Emission emission = Emission::All;
    const Tree* query = nullptr;
    bool started = false;
    std::optional<std::size_t> lowered;  ///< Index into `Script::queries`.
};

Emission emissionOf(const Tree& keyword) {
    if (equalsIgnoringCase(keyword.text, "ISTREAM")) {
        return Emission::Appeared;
    }
    return equalsIgnoringCase(keyword.text, "DSTREAM") ? Emission::Vanished : Emission::All;
}

/// One text, with the declarations that its queries share. Its parts point at each other.
struct Unit {
    Unit(std::string_view text, const Parameters& values, const std::function<Instant()>& now,
         const Model& model, const Tree& library, Allowance& allowance, Warnings& warnings)
        : tree(syntax::parseStarql(text)),
          parameters{.values = &values},
          constants(tree, model.prefixes, allowance, warnings),
          scheduler(tree, now, constants, warnings),
          macros(tree, library, allowance) {
        for (const Tree& child : tree.children) {
            if (child.kind == Kind::Query) {
                statements.push_back({.query = &child});
            } else if (child.kind == Kind::Stream) {
                addStream(child);
            }
        }
    }
    Unit(const Unit&) = delete;
    Unit& operator=(const Unit&) = delete;

    void addStream(const Tree& stream) {
        checkInterrupt();
        const Tree& name = stream[1];
        if (find(name.text) != nullptr) {
            throw Error(ErrorCode::DuplicateObject, "stream \"{}\" is defined twice", name.text)
                .at(name.span);
        }
        statements.push_back({name.text, emissionOf(stream[0]), &stream[2]});
    }

    Statement* find(std::string_view name) {
        const auto found = std::ranges::find_if(statements, [name](const Statement& statement) {
            return !name.empty() && equalsIgnoringCase(statement.name, name);
        });
        return found == statements.end() ? nullptr : &*found;
    }

    /// The last one if `name` is empty.
    Statement& choose(std::string_view name) {
        if (statements.empty()) {
            throw Error(ErrorCode::Syntax, "syntax error at end of input: expected a query")
                .at({tree.span.end, tree.span.end});
        }
        Statement* chosen = name.empty() ? &statements.back() : find(name);
        if (chosen == nullptr) {
            throw Error(ErrorCode::UndefinedObject, "script has no stream \"{}\"", name);
        }
        return *chosen;
    }

    Tree tree;
    ScriptParameters parameters;
    Constants constants;
    Scheduler scheduler;
    Macros macros;
    std::vector<Statement> statements;
};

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

void checkIsStream(const RegisteredQuery& registered) {
    if (syntax::dialectOf(registered.text, registered.dialect) != syntax::Dialect::Starql) {
        throw Error(ErrorCode::Syntax, "query \"{}\" has no window, so it cannot be a source",
                    registered.name);
    }
}

/// Lowers queries on demand, each after its sources.
class Cascade {
public:
    explicit Cascade(const LoweringContext& context)
        : context_(&context),
          library_(context.macroLibrary.empty() ? Tree{}
                                                : syntax::parseStarql(context.macroLibrary)) {}

    Script run(std::string_view text, Warnings& warnings) {
        Unit unit(text, context_->parameters, context_->now, context_->model, library_, allowance_,
                  warnings);
        for (const auto& [name, value] : context_->parameters) {
            unit.parameters.unused.insert(name);
        }
        unit.macros.checkDefinitions();
        Statement& chosen = unit.choose(context_->statement);
        const std::size_t needed = lower(unit, chosen, chosen.query->span) + 1;
        for (Statement& statement : unit.statements) {
            lower(unit, statement, statement.query->span);
        }
        script_.queries.resize(needed);
        if (!unit.parameters.unused.empty()) {
            throw Error(ErrorCode::InvalidValue, "query has no variable for parameter \"{}\"",
                        *unit.parameters.unused.begin())
                .hint("A parameter cannot bind a variable that a quantifier lists.");
        }
        return std::move(script_);
    }

private:
    std::size_t lower(Unit& unit, Statement& statement, Span use) {
        if (statement.lowered) {
            return *statement.lowered;
        }
        if (std::exchange(statement.started, true)) {
            throw Error(ErrorCode::Syntax, "stream \"{}\" depends on itself", statement.name)
                .at(use);
        }
        const NestingGuard guard = syntax::nestAt(depth_, "cascade of streams", use);
        Tree tree = unit.macros.expand(*statement.query);
        separateSelectItems(tree);
        Query query{.name = statement.name, .timing = {.emission = statement.emission}};
        const Clock clock = addSources(unit, tree, query);
        addResources(tree, context_->model, unit.constants, query);
        unit.scheduler.schedule(tree, clock, query);
        Scope scope(query.variables, unit.parameters, allowance_);
        ExpressionReader expressions(scope, unit.constants, clock);
        lowerAnswer(tree, scope, expressions, query);

        statement.lowered = script_.queries.size();
        script_.queries.push_back(std::move(query));
        clocks_.push_back(clock);
        return *statement.lowered;
    }

    /// Gives the clock of the first source.
    Clock addSources(Unit& unit, const Tree& tree, Query& query) {
        std::optional<Clock> first;
        for (const Tree& clause : tree.children) {
            if (clause.kind == Kind::Source) {
                const Clock clock = addSource(unit, clause[0], query);
                first = first.value_or(clock);
            }
        }
        if (!first) {
            throw Error(ErrorCode::Syntax, "query reads no stream")
                .hint("Add a clause such as FROM STREAM name [NOW - 5m, NOW] -> 1m.")
                .at(tree.span);
        }
        return *first;
    }

    /// The script's own streams hide the declared ones, and those hide registered queries.
    Clock addSource(Unit& unit, const Tree& reference, Query& query) {
        checkInterrupt();
        const Model& model = context_->model;
        const std::string name =
            reference.kind == Kind::Name ? reference.text : unit.constants.iri(reference);
        std::size_t index = 0;
        if (Statement* statement = unit.find(name)) {
            index = lower(unit, *statement, reference.span);
        } else if (const mapping::Stream* stream = findStream(model, name)) {
            query.sources.push_back({.name = stream->name});
            return {&model, stream};
        } else {
            index = lowerRegistered(registeredQuery(model, name, reference.span), reference.span);
        }
        if (script_.queries[index].constructed.empty()) {
            throw Error(ErrorCode::Syntax, "SELECT stream \"{}\" cannot be a source", name)
                .hint("Only a CONSTRUCT stream yields facts.")
                .at(reference.span);
        }
        query.sources.push_back({.name = script_.queries[index].name, .query = index});
        return clocks_[index];
    }

    /// Its errors are located in its own text. Its patterns take the span of `use`, as later
    /// stages know only the text that is run, and its warnings were given when it was registered.
    std::size_t lowerRegistered(const RegisteredQuery& registered, Span use) {
        const std::size_t before = script_.queries.size();
        try {
            std::unique_ptr<Unit>& unit = registered_[&registered];
            if (!unit) {
                checkIsStream(registered);
                unit = std::make_unique<Unit>(
                    registered.text, registered.parameters,
                    [at = registered.registeredAt] { return at; }, context_->model, library_,
                    allowance_, alreadyGiven_);
            }
            Statement& statement = unit->choose(registered.statement);
            if (statement.name.empty()) {
                statement.name = registered.name;
            }
            const std::size_t index = lower(*unit, statement, statement.query->span);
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

    const LoweringContext* context_;
    Tree library_;
    Allowance allowance_;
    Warnings alreadyGiven_;  ///< Those of registered queries.
    std::map<const RegisteredQuery*, std::unique_ptr<Unit>> registered_;
    Script script_;
    std::vector<Clock> clocks_;  ///< Of each query of `script_`.
    int depth_ = 0;
};

}  // namespace
}  // namespace lowering

Script lowerStarql(std::string_view text, const LoweringContext& context, Warnings& warnings) {
    lowering::Cascade cascade(context);
    return locatingDiagnostics(text, warnings, [&] { return cascade.run(text, warnings); });
}

}  // namespace starql::algebra
