#include "pg/result/result_former.hpp"

#include <algorithm>
#include <array>
#include <utility>
#include <vector>

#include "algebra/atom_rows.hpp"
#include "pg/result/column_writer.hpp"
#include "pg/result/jsonb_image.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/tupdesc.h"
#include "utils/timestamp.h"
}

namespace starql::pg {

class ResultFormer::Shape {
public:
    Shape() = default;
    Shape(const Shape&) = delete;
    Shape& operator=(const Shape&) = delete;
    virtual ~Shape() = default;

    [[nodiscard]] virtual bool fillsAnyColumn() const = 0;
    virtual Tuple form(std::optional<Instant> time, engine::Row row) = 0;
};

namespace {

using engine::Value;

namespace atom_column = algebra::atom_column;

engine::Row argumentsOf(engine::Row atom) {
    const engine::Row all = atom.subspan(atom_column::firstArgument);
    return {all.begin(), std::ranges::find_if_not(all, &Value::bound)};
}

/// `(time, bindings)`
class TimedObject : public ResultFormer::Shape {
public:
    [[nodiscard]] bool fillsAnyColumn() const final { return true; }

protected:
    ResultFormer::Tuple tupleOf(std::optional<Instant> time,
                                std::span<const JsonElement> keysThenValues) {
        writeJsonbObject(datum_, keysThenValues);
        values_ = {TimestampTzGetDatum(toTimestamp(time.value_or(0))),
                   PointerGetDatum(datum_.data())};
        nulls_ = {!time, false};
        return {values_.data(), nulls_.data()};
    }

private:
    std::string datum_;
    std::array<Datum, 2> values_{};
    std::array<bool, 2> nulls_{};
};

class AtomBindings final : public TimedObject {
public:
    AtomBindings(bool terms, const engine::TermPool& pool)
        : pool_(&pool), arguments_(terms, pool) {}

    ResultFormer::Tuple form(std::optional<Instant> time, engine::Row row) override {
        const auto scalar = [&](std::size_t column) {
            const Image& image = images_.at(column).get(
                row[column], [&](Image& fresh) { writeJsonScalar(fresh, row[column], *pool_); });
            return JsonElement{image.bytes, image.jsonType};
        };
        if (!row[atom_column::predicate].bound()) {
            return tupleOf(time,
                           std::array<JsonElement, 2>{{{"answer"}, scalar(atom_column::answer)}});
        }
        return tupleOf(time, std::array<JsonElement, 8>{{{"at"},
                                                         {"args"},
                                                         {"answer"},
                                                         {"predicate"},
                                                         scalar(atom_column::at),
                                                         arguments_.element(argumentsOf(row)),
                                                         scalar(atom_column::answer),
                                                         scalar(atom_column::predicate)}});
    }

private:
    const engine::TermPool* pool_;
    std::array<ImageCache, atom_column::firstArgument> images_;
    JsonArrayWriter arguments_;
};

class Bindings final : public TimedObject {
public:
    Bindings(std::span<const std::string> names, bool terms, const engine::TermPool& pool)
        : pool_(&pool),
          write_(terms ? writeJsonTerm : writeJsonScalar),
          images_(names.size()),
          elements_(2 * names.size()) {
        for (std::size_t column = 0; column < names.size(); ++column) {
            keys_.push_back({toServer(names[column]), column});
        }
        std::ranges::stable_sort(keys_, precedesAsKey, &Key::name);
        keys_.erase(std::ranges::unique(keys_, {}, &Key::name).begin(), keys_.end());
    }

    ResultFormer::Tuple form(std::optional<Instant> time, engine::Row row) override {
        const auto count = static_cast<std::size_t>(
            std::ranges::count_if(keys_, [&](const Key& key) { return row[key.column].bound(); }));
        std::size_t place = 0;
        for (const Key& key : keys_) {
            if (const Value& value = row[key.column]; value.bound()) {
                const Image& image = images_[key.column].get(
                    value, [&](Image& fresh) { write_(fresh, value, *pool_); });
                elements_[place] = {key.name};
                elements_[count + place++] = {image.bytes, image.jsonType};
            }
        }
        return tupleOf(time, {elements_.data(), 2 * count});
    }

private:
    struct Key {
        std::string name;
        std::size_t column;
    };

    const engine::TermPool* pool_;
    void (*write_)(Image&, const Value&, const engine::TermPool&);
    std::vector<Key> keys_;
    std::vector<ImageCache> images_;
    std::vector<JsonElement> elements_;
};

/// Folds as the server folds an unquoted name.
bool equalWhenFolded(std::string_view left, std::string_view right) {
    const auto fold = [](char letter) {
        return pg_ascii_tolower(static_cast<unsigned char>(letter));
    };
    return std::ranges::equal(left, right, {}, fold, fold);
}

std::optional<std::size_t> findName(std::span<const std::string> names, std::string_view name) {
    auto found = std::ranges::find(names, name);
    if (found == names.end()) {
        found = std::ranges::find_if(
            names, [=](const auto& other) { return equalWhenFolded(other, name); });
    }
    return found == names.end() ? std::nullopt : std::optional<std::size_t>(found - names.begin());
}

class RowType final : public ResultFormer::Shape {
public:
    /// With `ofAtoms`, the last name stands for the list of the arguments.
    RowType(std::span<const std::string> names, bool ofAtoms, TupleDesc descriptor,
            const engine::TermPool& pool)
        : values_(static_cast<std::size_t>(descriptor->natts)),
          nulls_(std::make_unique<bool[]>(values_.size())) {
        std::vector<std::string> sources = {"time"};
        sources.insert(sources.end(), names.begin(), names.end());
        fields_.reserve(values_.size());
        for (std::size_t place = 0; place < values_.size(); ++place) {
            nulls_[place] = true;
            const auto& attribute = *TupleDescAttr(descriptor, place);
            if (attribute.attisdropped) {
                continue;
            }
            Field field{place, ColumnWriter(attribute, pool)};
            const auto source = findName(sources, fromServer(NameStr(attribute.attname)));
            if (source && *source > 0) {
                field.column = *source - 1;
                field.origin = ofAtoms && field.column == atom_column::firstArgument
                                   ? Origin::Arguments
                                   : Origin::Column;
            } else {
                field.origin = source ? Origin::Time : Origin::Nothing;
                field.lasts = attribute.attbyval;
            }
            fields_.push_back(std::move(field));
        }
    }

    [[nodiscard]] bool fillsAnyColumn() const override {
        return std::ranges::any_of(
            fields_, [](const Field& field) { return field.origin != Origin::Nothing; });
    }

    ResultFormer::Tuple form(std::optional<Instant> time, engine::Row row) override {
        const bool sameTime = formed_ && time == time_;
        formed_ = true;
        time_ = time;
        Datum* const values = values_.data();
        bool* const nulls = nulls_.get();
        for (Field& field : fields_) {
            if (field.origin == Origin::Column) {
                const Value& value = row[field.column];
                values[field.place] = field.writer.write(value);
                nulls[field.place] = !value.bound();
            } else if (!sameTime || !field.lasts) {
                writeOther(field, time, row);
            }
        }
        return {values, nulls};
    }

private:
    enum class Origin : std::uint8_t { Nothing, Time, Column, Arguments };

    struct Field {
        std::size_t place;
        ColumnWriter writer;
        Origin origin = Origin::Nothing;
        std::size_t column = 0;
        bool lasts = false;  ///< Its datum serves all rows of one time.
    };

    void writeOther(Field& field, std::optional<Instant> time, engine::Row row) {
        if (field.origin == Origin::Arguments && row[atom_column::predicate].bound()) {
            values_[field.place] = field.writer.writeList(argumentsOf(row));
            nulls_[field.place] = false;
            return;
        }
        const Value value = field.origin == Origin::Time && time ? Value::instant(*time) : Value();
        values_[field.place] = field.writer.write(value);
        nulls_[field.place] = !value.bound();
    }

    bool formed_ = false;
    std::optional<Instant> time_;  ///< Of the last row that was.
    std::vector<Field> fields_;
    std::vector<Datum> values_;
    std::unique_ptr<bool[]> nulls_;
};

}  // namespace

std::vector<std::string> ResultShape::fields() const {
    if (!ofAtoms) {
        return names;
    }
    std::vector<std::string> all;
    all.reserve(atomFields.size());
    for (const auto& field : atomFields) {
        all.emplace_back(field.first);
    }
    return all;
}

ResultFormer ResultFormer::bindings(std::span<const std::string> names, bool terms,
                                    const engine::TermPool& pool) {
    return ResultFormer(std::make_unique<Bindings>(names, terms, pool));
}

ResultFormer ResultFormer::rowType(std::span<const std::string> names, TupleDescData* descriptor,
                                   const engine::TermPool& pool) {
    return ResultFormer(std::make_unique<RowType>(names, false, descriptor, pool));
}

ResultFormer ResultFormer::atomBindings(bool terms, const engine::TermPool& pool) {
    return ResultFormer(std::make_unique<AtomBindings>(terms, pool));
}

ResultFormer ResultFormer::atomRowType(TupleDescData* descriptor, const engine::TermPool& pool) {
    std::vector<std::string> names = ResultShape{.ofAtoms = true}.fields();
    // A table shows an atom's point before its predicate.
    std::swap(names[atom_column::predicate], names[atom_column::at]);
    return ResultFormer(std::make_unique<RowType>(names, true, descriptor, pool));
}

ResultFormer::ResultFormer(std::unique_ptr<Shape> shape) : shape_(std::move(shape)) {}
ResultFormer::ResultFormer(ResultFormer&& other) noexcept = default;
ResultFormer& ResultFormer::operator=(ResultFormer&& other) noexcept = default;
ResultFormer::~ResultFormer() = default;

bool ResultFormer::fillsAnyColumn() const {
    return shape_->fillsAnyColumn();
}

ResultFormer::Tuple ResultFormer::form(std::optional<Instant> time, engine::Row row) {
    return shape_->form(time, row);
}

}  // namespace starql::pg
