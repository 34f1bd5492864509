#include "engine/lars_truth.hpp"

#include <cmath>

namespace starql::test::lars {
namespace {

using syntax::lars::TimeWindow;
using syntax::lars::TupleWindow;
using Atoms = std::vector<const Fact*>;

bool isWhole(double number) {
    return number == std::trunc(number);
}

std::optional<Constant> calculate(Term::Kind operation, double left, double right) {
    double result = NAN;
    switch (operation) {
    case Term::Kind::Add: result = left + right; break;
    case Term::Kind::Subtract: result = left - right; break;
    case Term::Kind::Multiply: result = left * right; break;
    case Term::Kind::Modulo: result = std::fmod(left, right); break;
    case Term::Kind::Power: result = std::pow(left, right); break;
    default: result = isWhole(left) && isWhole(right) ? std::trunc(left / right) : left / right;
    }
    return std::isfinite(result) ? std::optional<Constant>(result) : std::nullopt;
}

Stream clip(Stream stream, Point first, Point last) {
    stream.first = std::max(stream.first, first);
    stream.last = std::min(stream.last, last);
    std::erase_if(stream.atoms, [&](const Fact* atom) { return !stream.has(atom->at); });
    return stream;
}

Stream cutByTime(const TimeWindow& window, const Stream& stream, Point point, Duration tick) {
    const Point pivot = window.step ? Grid{0, pointsIn(*window.step, tick)}.floor(point) : point;
    return clip(stream, window.back.unbounded ? stream.first : pivot - pointsIn(window.back, tick),
                window.forward.unbounded ? stream.last : pivot + pointsIn(window.forward, tick));
}

Stream cutByCount(const TupleWindow& window, const Stream& stream, Point point) {
    const Atoms& atoms = stream.atoms;
    const auto future =
        std::ranges::find_if(atoms, [&](const Fact* atom) { return atom->at > point; });
    const std::int64_t back = std::min<std::int64_t>(window.back, future - atoms.begin());
    const std::int64_t forward = std::min<std::int64_t>(window.forward, atoms.end() - future);
    const Atoms kept(future - back, future + forward);
    Point last = point;
    if (window.forward > 0) {
        last = forward == window.forward ? kept.back()->at : stream.last;
    }
    return clip({stream.first, stream.last, kept},
                back == window.back ? kept.front()->at : stream.first, last);
}

Stream cutByPartition(const TupleWindow& window, const Stream& stream, Point point) {
    std::set<const Fact*> kept;
    for (const syntax::lars::Partition& partition : window.partitions) {
        std::map<std::vector<Constant>, Atoms> parts;
        for (const Fact* atom : stream.atoms) {
            if (atom->predicate == partition.predicate) {
                std::vector<Constant> key(partition.positions.size());
                std::ranges::transform(partition.positions, key.begin(), [&](std::size_t position) {
                    return atom->arguments.at(position - 1);
                });
                parts[key].push_back(atom);
            }
        }
        for (const auto& part : parts) {
            const Stream latest =
                cutByCount(window, {stream.first, stream.last, part.second}, point);
            kept.insert(latest.atoms.begin(), latest.atoms.end());
        }
    }
    Stream result = clip(stream, stream.first, window.forward > 0 ? stream.last : point);
    std::erase_if(result.atoms, [&](const Fact* atom) { return !kept.contains(atom); });
    return result;
}

}  // namespace

Point pointsIn(const syntax::lars::Length& length, Duration tick) {
    return length.count * length.unit.value_or(tick) / tick;
}

std::optional<Constant> Instance::valueOf(const Term& term) const {
    switch (term.kind) {
    case Term::Kind::Variable: return binding_.at(term.text);
    case Term::Kind::Number: return std::stod(term.text);
    case Term::Kind::Anonymous:
    case Term::Kind::Text: return term.text;
    case Term::Kind::Now: return static_cast<double>(world_.now);
    default: break;
    }
    const std::optional<Constant> left = valueOf(term.operands[0]);
    const std::optional<Constant> right = valueOf(term.operands[1]);
    if (!left || !right || !std::holds_alternative<double>(*left) ||
        !std::holds_alternative<double>(*right)) {
        return std::nullopt;
    }
    return calculate(term.kind, std::get<double>(*left), std::get<double>(*right));
}

bool Instance::defines(const Formula& formula) const {
    return std::ranges::all_of(formula.terms,
                               [&](const Term& term) { return valueOf(term).has_value(); }) &&
           std::ranges::all_of(formula.operands,
                               [&](const Formula& each) { return defines(each); });
}

std::vector<Fact> Instance::demandsOf(const Formula& head) const {
    Stream points = clip(world_.whole, world_.now, world_.now);
    if (head.kind == Formula::Kind::At) {
        const std::optional<Point> at = pointOf(head.terms[0]);
        points = at ? clip(world_.whole, *at, *at) : Stream();
    } else if (head.kind == Formula::Kind::Window) {
        points = cut(head, world_.whole, world_.now);
    }
    const Formula* atom = &head;
    while (atom->kind != Formula::Kind::Atom) {
        atom = &atom->operands.front();
    }
    Fact fact{.predicate = atom->name};
    for (const Term& term : atom->terms) {
        fact.arguments.push_back(valueOf(term).value());
    }
    std::vector<Fact> facts;
    for (fact.at = points.first; fact.at <= points.last; ++fact.at) {
        facts.push_back(fact);
    }
    return facts;
}

bool Instance::holds(const Formula& formula, const Stream& stream, Point point,
                     Derived derived) const {
    using enum Formula::Kind;
    const auto here = [&](const Formula& each) { return holds(each, stream, point, derived); };
    const auto term = [&](std::size_t index) { return valueOf(formula.terms[index]).value(); };
    const std::vector<Formula>& operands = formula.operands;
    switch (formula.kind) {
    case Atom: return holdsAtom(formula, stream, point, derived.even);
    case Equal: return term(0) == term(1);
    case NotEqual: return term(0) != term(1);
    case Less: return term(0) < term(1);
    case LessOrEqual: return term(0) <= term(1);
    case And: return std::ranges::all_of(operands, here);
    case Or: return std::ranges::any_of(operands, here);
    case Not: return !holds(operands[0], stream, point, {derived.odd, derived.even});
    case Box: return holdsThroughout(operands[0], stream, stream.first, stream.last, derived);
    case Reset: return holds(operands[0], world_.whole, point, derived);
    case Window: return holds(operands[0], cut(formula, stream, point), point, derived);
    case Maximal: return holdsMaximally(formula, stream, derived);
    case At: {
        const std::optional<Point> at = pointOf(formula.terms[0]);
        return at && holdsThroughout(operands[0], stream, *at, *at, derived);
    }
    case Diamond: break;
    }
    for (Point each = stream.first; each <= stream.last; ++each) {
        if (holds(operands[0], stream, each, derived)) {
            return true;
        }
    }
    return false;
}

bool Instance::holdsAtom(const Formula& atom, const Stream& stream, Point point,
                         const Facts& derived) const {
    const auto matches = [&](const Fact& fact) {
        return fact.predicate == atom.name &&
               std::ranges::equal(
                   atom.terms, fact.arguments, [&](const Term& term, const Constant& value) {
                       return term.kind == Term::Kind::Anonymous || valueOf(term) == value;
                   });
    };
    const auto isAmong = [&](const Facts& facts, Point at) {
        return std::any_of(facts.lower_bound({at, atom.name}),
                           facts.lower_bound({at, atom.name + ' '}), matches);
    };
    return isAmong(world_.background, 0) || (stream.has(point) && isAmong(derived, point)) ||
           std::ranges::any_of(
               stream.atoms, [&](const Fact* fact) { return fact->at == point && matches(*fact); });
}

bool Instance::holdsThroughout(const Formula& formula, const Stream& stream, Point first,
                               Point last, Derived derived) const {
    for (Point point = first; point <= last; ++point) {
        if (!stream.has(point) || !holds(formula, stream, point, derived)) {
            return false;
        }
    }
    return first <= last;
}

bool Instance::holdsMaximally(const Formula& maximal, const Stream& stream, Derived derived) const {
    const Formula& operand = maximal.operands[0];
    const auto goesOnAt = [&](Point point) {
        return holdsThroughout(operand, stream, point, point, {derived.odd, derived.even});
    };
    const std::optional<Point> first = pointOf(maximal.terms[0]);
    const std::optional<Point> last = pointOf(maximal.terms[1]);
    return first && last && holdsThroughout(operand, stream, *first, *last, derived) &&
           !goesOnAt(*first - 1) && !goesOnAt(*last + 1);
}

Stream Instance::cut(const Formula& window, const Stream& stream, Point point) const {
    if (const auto* time = std::get_if<TimeWindow>(&window.window)) {
        return cutByTime(*time, stream, point, world_.tick);
    }
    if (const auto* tuples = std::get_if<TupleWindow>(&window.window)) {
        return tuples->partitions.empty() ? cutByCount(*tuples, stream, point)
                                          : cutByPartition(*tuples, stream, point);
    }
    const std::optional<Point> first = pointOf(window.terms[0]);
    const std::optional<Point> last = pointOf(window.terms[1]);
    return first && last ? clip(stream, *first, *last) : Stream();
}

std::optional<Point> Instance::pointOf(const Term& term) const {
    const Constant value = valueOf(term).value();
    const double* number = std::get_if<double>(&value);
    return number != nullptr && isWhole(*number) ? std::optional(static_cast<Point>(*number))
                                                 : std::nullopt;
}

}  // namespace starql::test::lars
