#include "algebra/sparql/automaton.hpp"

#include <utility>

namespace starql::algebra::lowering::sparql {
namespace {

using Ends = Automaton::Ends;

bool repeats(const Tree& path) {
    checkInterrupt();
    return path.kind == Kind::PathRepetition || std::ranges::any_of(path.children, repeats);
}

class Builder {
public:
    explicit Builder(Allowance& allowance) : allowance_(&allowance) {}

    Automaton build(const Tree& path, bool backwards) && {
        Ends ends = add(path, backwards);
        return {std::move(steps_), std::move(ends)};
    }

private:
    Ends add(const Tree& path, bool backwards) {
        if (!repeats(path)) {
            const std::size_t step = steps_.size();
            steps_.push_back({.path = &path, .backwards = backwards});
            return {.first = {step}, .last = {step}};
        }
        switch (path.kind) {
        case Kind::Inverse: return add(path[0], !backwards);
        case Kind::PathSequence: return sequence(path, backwards);
        case Kind::PathAlternative: return alternative(path, backwards);
        default: return repetition(path, backwards);
        }
    }

    Ends sequence(const Tree& path, bool backwards) {
        const std::size_t length = path.children.size();
        Ends whole{.mayBeEmpty = true};
        for (std::size_t done = 0; done < length; ++done) {
            Ends next = add(path[backwards ? length - 1 - done : done], backwards);
            connect(whole, next, path.span);
            if (whole.mayBeEmpty) {
                whole.first.merge(next.first);
            }
            if (!next.mayBeEmpty) {
                whole.last.clear();
                whole.mayBeEmpty = false;
            }
            whole.last.merge(next.last);
        }
        return whole;
    }

    Ends alternative(const Tree& path, bool backwards) {
        Ends any;
        for (const Tree& child : path.children) {
            Ends own = add(child, backwards);
            any.first.merge(own.first);
            any.last.merge(own.last);
            any.mayBeEmpty = any.mayBeEmpty || own.mayBeEmpty;
        }
        return any;
    }

    Ends repetition(const Tree& path, bool backwards) {
        const std::string& mark = path[1].text;
        Ends ends = add(path[0], backwards);
        if (mark != "?") {
            connect(ends, ends, path.span);
        }
        ends.mayBeEmpty = ends.mayBeEmpty || mark != "+";
        return ends;
    }

    void connect(const Ends& earlier, const Ends& later, Span span) {
        for (const std::size_t next : later.first) {
            for (const std::size_t previous : earlier.last) {
                allowance_->spend(0, span);
                steps_[next].after.insert(previous);
            }
        }
    }

    Allowance* allowance_;
    std::vector<Automaton::Step> steps_;
};

}  // namespace

Automaton automatonOf(const Tree& path, bool backwards, Allowance& allowance) {
    return Builder(allowance).build(path, backwards);
}

}  // namespace starql::algebra::lowering::sparql
