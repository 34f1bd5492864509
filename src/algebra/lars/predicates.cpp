#include "algebra/lars/predicates.hpp"

#include "base/misspelling.hpp"

namespace starql::algebra::lowering::lars {
namespace {

/// Whether it has the same value at every evaluation time.
bool isConstant(const Term& term) {
    return term.kind != Term::Kind::Now && std::ranges::all_of(term.operands, isConstant);
}

/// The rule is safe, so a head without a body has no variables.
bool isFact(const Formula& head, const Rule& rule) {
    return head.kind == Formula::Kind::Atom && !rule.hasBody &&
           std::ranges::all_of(head.terms, isConstant);
}

std::vector<std::size_t> columnsOf(const Declaration& declaration, const sql::Table& table) {
    std::vector<std::size_t> columns;
    for (const Name& name : declaration.columns) {
        const auto found = std::ranges::find(table.columns, name.text, &sql::Column::name);
        if (found == table.columns.end()) {
            throw Error(ErrorCode::UndefinedColumn, R"(column "{}" of "{}" does not exist)",
                        name.text, declaration.relation.text)
                .at(name.span);
        }
        columns.push_back(static_cast<std::size_t>(found - table.columns.begin()));
    }
    return columns;
}

}  // namespace

Predicates::Predicates(const Program& program, const LoweringContext& context, Cascade& cascade,
                       Constants& constants, Warnings& warnings) {
    for (const Declaration& declaration : program.declarations) {
        declare(declaration, context, cascade, constants);
    }
    for (const Rule& rule : program.rules) {
        define(rule);
    }
    for (const Signature& signature : program.shown) {
        show(signature);
    }
    for (const Rule& rule : program.rules) {
        forEachPart(rule.body, [&](const Formula& part) {
            if (part.kind == Formula::Kind::Atom) {
                use(part, warnings);
            } else if (const auto* window = std::get_if<TupleWindow>(&part.window)) {
                std::ranges::for_each(window->partitions, [&](const auto& each) { check(each); });
            }
        });
    }
    for (auto& [signature, predicate] : all_) {
        predicate.number = std::ssize(ordered_);
        predicate.shown |= program.shown.empty() && predicate.kind == Predicate::Class::Derived;
        ordered_.push_back(&predicate);
        if (predicate.kind == Predicate::Class::Stream) {
            streams_.push_back(&predicate);
        }
    }
}

bool Predicates::isUndecided(const Formula& formula) const {
    bool undecided = false;
    forEachPart(formula, [&](const Formula& part) {
        undecided = undecided || (part.kind == Formula::Kind::Atom && of(part).undecided);
    });
    return undecided;
}

Predicate& Predicates::add(const std::string& name, std::size_t arity) {
    checkInterrupt();
    return all_.try_emplace({name, arity}, Predicate{.name = name, .arity = arity}).first->second;
}

void Predicates::declare(const Declaration& declaration, const LoweringContext& context,
                         Cascade& cascade, Constants& constants) {
    const auto& [name, arity, span] = declaration.predicate;
    Predicate& predicate = add(name, arity);
    if (predicate.origin) {
        throw Error(ErrorCode::DuplicateObject, "predicate {} is declared twice",
                    signatureText(name, arity))
            .at(span);
    }
    const Name& relation = declaration.relation;
    Origin& origin = predicate.origin.emplace();
    origin.span = declaration.iri ? declaration.iri->span : relation.span;
    sql::RelationName table{declaration.schema ? declaration.schema->text : "", relation.text};
    if (declaration.isStream) {
        Query reader;
        const Clock clock = cascade.addSource(relation.text, relation.span, reader);
        if (reader.sources.front().query && !declaration.iri) {
            throw Error(ErrorCode::InvalidValue, "query \"{}\" has no columns to read",
                        relation.text)
                .hint("Name a class or a property of its triples.")
                .at(relation.span);
        }
        predicate.kind = Predicate::Class::Stream;
        predicate.stream = reader.sources.front();
        table = clock.stream->relation;
        clock_ = clock_.value_or(clock);
    }
    if (declaration.iri) {
        origin.iri = constants.iri(*declaration.iri);
        return;
    }
    origin.table = context.findTable(table);
    if (!origin.table) {
        throw Error(ErrorCode::UndefinedObject, "table \"{}\" does not exist", table.name)
            .at(relation.span);
    }
    origin.columns = columnsOf(declaration, *origin.table);
}

void Predicates::define(const Rule& rule) {
    if (!rule.head) {
        return;
    }
    const Formula& atom = atomOf(*rule.head);
    Predicate& predicate = add(atom.name, atom.terms.size());
    const bool fact = isFact(*rule.head, rule);
    const bool streams = predicate.kind == Predicate::Class::Stream;
    if (streams || (predicate.origin && !fact)) {
        throw Error(ErrorCode::InvalidValue, "{} predicate {} cannot be derived",
                    streams ? "stream" : "background", signatureText(atom.name, predicate.arity))
            .hint("Derive another predicate from it, and give that one the further rules.")
            .at(atom.span);
    }
    predicate.rules.push_back(&rule);
    predicate.dated |= rule.head->kind != Formula::Kind::Atom;
    predicate.kind = fact ? predicate.kind : Predicate::Class::Derived;
}

void Predicates::show(const Signature& signature) {
    const auto& [name, arity, span] = signature;
    const auto found = all_.find({name, arity});
    if (found == all_.end()) {
        throw Error(ErrorCode::UndefinedObject, "predicate {} does not exist",
                    signatureText(name, arity))
            .hint(hintOn(name, arity))
            .at(span);
    }
    if (found->second.kind != Predicate::Class::Derived) {
        throw Error(ErrorCode::InvalidValue, "predicate {} is not derived, so it cannot be shown",
                    signatureText(name, arity))
            .hint("Show the head of a rule that copies it.")
            .at(span);
    }
    found->second.shown = true;
}

void Predicates::use(const Formula& atom, Warnings& warnings) {
    const std::size_t arity = atom.terms.size();
    if (!all_.contains({atom.name, arity})) {
        warnings.push_back({.code = ErrorCode::UndefinedObject,
                            .message = fmt::format("predicate {} is not defined, so it never holds",
                                                   signatureText(atom.name, arity)),
                            .hint = hintOn(atom.name, arity),
                            .span = atom.span});
        add(atom.name, arity);
    }
}

void Predicates::check(const Partition& partition) const {
    bool found = false;
    for (auto named = all_.lower_bound({partition.predicate, 0});
         named != all_.end() && named->second.name == partition.predicate; ++named) {
        const Predicate& predicate = named->second;
        if (predicate.kind != Predicate::Class::Stream) {
            continue;
        }
        found = true;
        for (const std::size_t position : partition.positions) {
            if (position > predicate.arity) {
                throw Error(ErrorCode::InvalidValue, "predicate {} has no argument {}",
                            signatureText(predicate.name, predicate.arity), position)
                    .at(partition.span);
            }
        }
    }
    if (!found) {
        throw Error(ErrorCode::UndefinedObject, "stream predicate \"{}\" does not exist",
                    partition.predicate)
            .hint("A tuple window counts only the atoms of #stream predicates.")
            .at(partition.span);
    }
}

std::string Predicates::hintOn(const std::string& name, std::size_t arity) const {
    constexpr std::size_t mostEdits = 2;
    const std::string wanted = signatureText(name, arity);
    std::string hint = "Declare it with #stream or #background, or give it a rule.";
    std::size_t least = std::min(mostEdits, name.size()) + 1;
    for (const auto& [signature, predicate] : all_) {
        checkInterrupt();
        const std::string other = signatureText(predicate.name, predicate.arity);
        const std::size_t edits = editDistance(wanted, other);
        if ((predicate.origin || !predicate.rules.empty()) && edits < least &&
            (edits < name.size() || predicate.name == name)) {
            least = edits;
            hint = fmt::format("Did you mean {}?", other);
        }
    }
    return hint;
}

}  // namespace starql::algebra::lowering::lars
