#include "pg/text_rows.hpp"

#include <string>
#include <vector>

#include "base/interrupt.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "funcapi.h"
#include "utils/tuplestore.h"
}

namespace starql::pg {

TextRows::TextRows(const Arguments& arguments) {
    server([&] {
        InitMaterializedSRF(arguments.call(), MAT_SRF_USE_EXPECTED_DESC);
        const auto* result = reinterpret_cast<ReturnSetInfo*>(arguments.call()->resultinfo);
        columns_ = TupleDescGetAttInMetadata(result->setDesc);
        store_ = result->setResult;
    });
}

void TextRows::add(std::initializer_list<Field> fields) {
    checkInterrupt();
    std::vector<std::string> texts;
    texts.reserve(fields.size());
    std::vector<char*> values;
    for (const Field& field : fields) {
        values.push_back(field ? texts.emplace_back(toServer(*field)).data() : nullptr);
    }
    server([&] {
        HeapTuple tuple = BuildTupleFromCStrings(columns_, values.data());
        tuplestore_puttuple(store_, tuple);
        heap_freetuple(tuple);
    });
}

}  // namespace starql::pg
