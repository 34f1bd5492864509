#include "pg/convert.hpp"

#include "pg/scan/portal.hpp"

extern "C" {
#include "catalog/pg_type_d.h"
#include "executor/spi.h"
#include "utils/timestamp.h"
}

namespace starql::pg {

ParamListInfo rangeParameters(TimeRange range) {
    ParamListInfo parameters = server([] { return makeParamList(2); });
    ParamExternData* parameter = parameters->params;
    for (const Instant bound : {range.first, range.last}) {
        *parameter++ = {.value = TimestampTzGetDatum(toTimestamp(bound)),
                        .isnull = false,
                        .pflags = PARAM_FLAG_CONST,
                        .ptype = TIMESTAMPTZOID};
    }
    return parameters;
}

Portal openPortal(const std::string& sql, std::optional<TimeRange> range) {
    const std::string text = toServer(sql);
    ParamListInfo parameters = range ? rangeParameters(*range) : nullptr;
    return server([&] {
        const SPIParseOpenOptions options{
            .params = parameters, .cursorOptions = CURSOR_OPT_NO_SCROLL, .read_only = true};
        return SPI_cursor_parse_open(nullptr, text.c_str(), &options);
    });
}

void runInto(const std::string& sql, DestReceiver& receiver) {
    const std::string text = toServer(sql);
    server([&] {
        const SPIExecuteOptions options{.read_only = true, .dest = &receiver};
        SPI_execute_extended(text.c_str(), &options);
    });
}

void closePortal(Portal portal) {
    server([&] { SPI_cursor_close(portal); });
}

}  // namespace starql::pg
