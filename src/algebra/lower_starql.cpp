#include "algebra/lower_starql.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "algebra/lowering/sources.hpp"
#include "algebra/starql/answer.hpp"
#include "algebra/starql/head.hpp"
#include "algebra/starql/macros.hpp"
#include "base/characters.hpp"
#include "syntax/starql_parser.hpp"
#include "syntax/tokens.hpp"

namespace starql::algebra::lowering {
namespace {

struct Statement {
    std::string name;
    Emission emission = Emission::All;
    const Tree* query = nullptr;
    bool started = false;
    std::optional<std::size_t> lowered;  ///< Index into `Script::queries`.
};

/// One text, with the declarations that its queries share.
class StarqlUnit final : public Unit {
public:
    StarqlUnit(std::string_view text, LoweringContext context, Cascade& cascade, Warnings& warnings)
        : context_(std::move(context)),
          cascade_(&cascade),
          library_(context_.macroLibrary.empty() ? Tree{}
                                                 : syntax::parseStarql(context_.macroLibrary)),
          tree_(syntax::parseStarql(text)),
          parameters_{.values = &context_.parameters},
          constants_(tree_, context_.model.prefixes, cascade.allowance(), warnings),
          scheduler_(tree_, context_.now, constants_, warnings),
          macros_(tree_, library_, cascade.allowance()) {
        for (const Tree& child : tree_.children) {
            if (child.kind == Kind::Query) {
                statements_.push_back({.query = &child});
            } else if (child.kind == Kind::Stream) {
                addStream(child);
            }
        }
        for (const auto& [name, value] : context_.parameters) {
            parameters_.unused.insert(name);
        }
        macros_.checkDefinitions();
    }

    std::size_t lower(std::string_view statement, const std::string& name) override {
        Statement& chosen = choose(statement);
        if (chosen.name.empty()) {
            chosen.name = name;
        }
        return lower(chosen, chosen.query->span);
    }

    void checkRest() override {
        for (Statement& statement : statements_) {
            lower(statement, statement.query->span);
        }
        if (!parameters_.unused.empty()) {
            throw unusedParameter(*parameters_.unused.begin())
                .hint("A parameter cannot bind a variable that a quantifier lists.");
        }
    }

private:
    void addStream(const Tree& stream) {
        checkInterrupt();
        const Tree& name = stream[1];
        if (find(name.text) != nullptr) {
            throw Error(ErrorCode::DuplicateObject, "stream \"{}\" is defined twice", name.text)
                .at(name.span);
        }
        statements_.push_back({name.text, emissionOf(stream[0], Emission::All), &stream[2]});
    }

    Statement* find(std::string_view name) {
        const auto found = std::ranges::find_if(statements_, [name](const Statement& statement) {
            return !name.empty() && equalsIgnoringCase(statement.name, name);
        });
        return found == statements_.end() ? nullptr : &*found;
    }

    /// The last one if `name` is empty.
    Statement& choose(std::string_view name) {
        if (statements_.empty()) {
            throw Error(ErrorCode::Syntax, "syntax error at end of input: expected a query")
                .at({tree_.span.end, tree_.span.end});
        }
        Statement* chosen = name.empty() ? &statements_.back() : find(name);
        if (chosen == nullptr) {
            throw Error(ErrorCode::UndefinedObject, "script has no stream \"{}\"", name);
        }
        return *chosen;
    }

    std::size_t lower(Statement& statement, Span use) {
        if (statement.lowered) {
            return *statement.lowered;
        }
        const NestingGuard guard = cascade_->enter(statement.started, statement.name, use);
        Tree tree = macros_.expand(*statement.query);
        separateSelectItems(tree);
        Query query{.name = statement.name, .timing = {.emission = statement.emission}};
        const Clock clock = addSources(tree, query);
        addResources(tree, context_.model, constants_, query);
        scheduler_.schedule(tree, clock, query);
        Scope scope(query.variables, parameters_, cascade_->allowance());
        ExpressionReader expressions(scope, constants_, clock);
        lowerAnswer(tree, scope, expressions, query);

        statement.lowered = cascade_->add(std::move(query), clock);
        return *statement.lowered;
    }

    /// Gives the clock of the first source.
    Clock addSources(const Tree& tree, Query& query) {
        std::optional<Clock> first;
        for (const Tree& clause : tree.children) {
            if (clause.kind == Kind::Source) {
                const Clock clock = addSource(clause[0], query);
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

    /// The script's own streams hide all others.
    Clock addSource(const Tree& reference, Query& query) {
        const std::string name = streamName(reference, constants_);
        Statement* statement = find(name);
        return statement != nullptr ? cascade_->addSource(lower(*statement, reference.span), name,
                                                          reference.span, query)
                                    : cascade_->addSource(name, reference.span, query);
    }

    LoweringContext context_;
    Cascade* cascade_;
    Tree library_;
    Tree tree_;
    ScriptParameters parameters_;
    Constants constants_;
    Scheduler scheduler_;
    Macros macros_;
    std::vector<Statement> statements_;
};

}  // namespace

std::unique_ptr<Unit> readStarql(std::string_view text, LoweringContext context, Cascade& cascade,
                                 Warnings& warnings) {
    return std::make_unique<StarqlUnit>(text, std::move(context), cascade, warnings);
}

}  // namespace starql::algebra::lowering
