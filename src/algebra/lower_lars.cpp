#include "algebra/lower_lars.hpp"

#include "algebra/lars/results.hpp"
#include "algebra/lars/rules.hpp"
#include "algebra/lars/safety.hpp"
#include "syntax/lars_parser.hpp"

namespace starql::algebra::lowering {
namespace {

class LarsUnit final : public Unit {
public:
    LarsUnit(std::string_view text, LoweringContext context, Cascade& cascade, Warnings& warnings)
        : context_(std::move(context)),
          cascade_(&cascade),
          warnings_(&warnings),
          program_(syntax::parseLars(text)) {}

    std::size_t lower(std::string_view /*statement*/, const std::string& name) override {
        const NestingGuard guard = cascade_->enter(started_, name, {});
        for (lars::Rule& rule : program_.rules) {
            lars::orderSafely(rule, cascade_->allowance());
        }
        Constants constants({}, context_.model.prefixes, cascade_->allowance(), *warnings_);
        lars::Predicates predicates(program_, context_, *cascade_, constants, *warnings_);
        const std::vector<lars::Component> components = lars::stratify(predicates);
        if (predicates.streams().empty() && program_.timeline.empty()) {
            warnings_->push_back({.code = ErrorCode::InvalidValue,
                                  .message = "program has no timeline, so it is never evaluated",
                                  .hint = "Give it a #stream or a #timeline.",
                                  .span = Span()});
        }
        const Clock clock = predicates.clock().value_or(Clock{&context_.model, &utc_});
        const lars::Ticks ticks(program_, context_.live, clock, constants);
        lars::Setting setting{predicates, ticks, *cascade_, clock};
        lars::Lowering lowering(setting);
        for (const lars::Component& component : components) {
            lars::defineComponent(component, lowering);
        }
        if (std::ranges::none_of(predicates.all(), &lars::Predicate::undecided)) {
            return lars::addOnlyAnswer(program_, std::move(lowering));
        }
        const lars::GroundProgram ground = lars::ground(program_, std::move(lowering));
        return lars::addSolvedAnswers(program_, ground, lars::Lowering(setting));
    }

    void checkRest() override {
        if (!context_.parameters.empty()) {
            throw unusedParameter(context_.parameters.begin()->first);
        }
    }

private:
    LoweringContext context_;
    Cascade* cascade_;
    Warnings* warnings_;
    lars::Program program_;
    mapping::Stream utc_;  ///< Reads the instants of a program that has no stream.
    bool started_ = false;
};

}  // namespace

std::unique_ptr<Unit> readLars(std::string_view text, LoweringContext context, Cascade& cascade,
                               Warnings& warnings) {
    return std::make_unique<LarsUnit>(text, std::move(context), cascade, warnings);
}

}  // namespace starql::algebra::lowering
