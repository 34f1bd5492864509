#include "algebra/lower_sparql.hpp"

#include <utility>

#include "algebra/sparql/forms.hpp"
#include "algebra/sparql/lowering.hpp"
#include "syntax/sparql_parser.hpp"

namespace starql::algebra::lowering {
namespace {

class SparqlUnit final : public Unit {
public:
    SparqlUnit(std::string_view text, LoweringContext context, Cascade& cascade, Warnings& warnings)
        : context_(std::move(context)),
          cascade_(&cascade),
          script_(syntax::parseSparql(text, context_.dialect)),
          constants_(script_, context_.model.prefixes, cascade.allowance(), warnings) {}

    std::size_t lower(std::string_view /*statement*/, const std::string& name) override {
        if (lowered_) {
            return *lowered_;
        }
        const Tree& tree = script_.children.back();
        const NestingGuard guard = cascade_->enter(started_, name, tree.span);
        Query query{.name = syntax::registeredName(script_)};
        const sparql::Dataset dataset(script_, context_.model, constants_, *cascade_, query);
        sparql::Lowering lowering(context_, constants_, cascade_->allowance(), dataset, query);
        sparql::lowerForm(tree, lowering, query);
        unused_ = lowering.unusedParameter();
        lowered_ = cascade_->add(std::move(query), dataset.clock());
        return *lowered_;
    }

    void checkRest() override {
        if (unused_) {
            throw unusedParameter(*unused_);
        }
    }

private:
    LoweringContext context_;
    Cascade* cascade_;
    Tree script_;
    Constants constants_;
    bool started_ = false;
    std::optional<std::size_t> lowered_;
    std::optional<std::string> unused_;  ///< A parameter.
};

}  // namespace

std::unique_ptr<Unit> readSparql(std::string_view text, LoweringContext context, Cascade& cascade,
                                 Warnings& warnings) {
    return std::make_unique<SparqlUnit>(text, std::move(context), cascade, warnings);
}

}  // namespace starql::algebra::lowering
