#include "pg/guard.hpp"

#include <new>
#include <string>

#include "base/interrupt.hpp"
#include "pg/convert.hpp"
#include "rdf/encoding.hpp"

#include "pg/postgres.hpp"

extern "C" {
#include "access/xact.h"
#include "catalog/namespace.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/memutils.h"
}

namespace starql::pg {
namespace {

/// A copy in the server's memory and encoding, or null for an empty text. It may quote a document
/// that came as bytes, so a character that the encoding lacks becomes a question mark.
char* reportable(const std::string& text) {
    if (text.empty()) {
        return nullptr;
    }
    const int encoding = GetDatabaseEncoding();
    const Oid conversion = encoding != PG_UTF8 && IsTransactionState()
                               ? FindDefaultConversionProc(PG_UTF8, encoding)
                               : InvalidOid;
    if (!OidIsValid(conversion)) {
        return pstrdup(pg_any_to_server(text.c_str(), static_cast<int>(text.size()), PG_UTF8));
    }
    const std::size_t room = text.size() * MAX_CONVERSION_GROWTH + 1;
    auto* copy = static_cast<char*>(palloc0(room));
    for (std::string_view rest = text; !rest.empty();) {
        const std::size_t used = strlen(copy);
        rest.remove_prefix(pg_do_encoding_conversion_buf(
            conversion, PG_UTF8, encoding,
            reinterpret_cast<unsigned char*>(const_cast<char*>(rest.data())),
            static_cast<int>(rest.size()), reinterpret_cast<unsigned char*>(copy + used),
            static_cast<int>(room - used), true));
        if (!rest.empty()) {
            strlcat(copy, "?", room);
            rest.remove_prefix(std::max<std::size_t>(rdf::firstCharacter(rest).size, 1));
        }
    }
    return copy;
}

void report(int level, const Diagnostic& diagnostic) {
    std::string message = diagnostic.message;
    std::string detail = diagnostic.detail;
    if (const auto& position = diagnostic.position) {
        message += fmt::format(" at line {}, column {}", position->line, position->column);
        detail += (detail.empty() ? "The line reads:\n" : "\n") + position->excerpt;
    }
    const std::string_view state = diagnostic.state();
    server([&] {
        const char* messageText = reportable(message);
        const char* detailText = reportable(detail);
        const char* hintText = reportable(diagnostic.hint);
        const char* contextText = reportable(diagnostic.context);
        ereport(level, errcode(MAKE_SQLSTATE(state[0], state[1], state[2], state[3], state[4])),
                errmsg_internal("%s", messageText),
                detailText != nullptr ? errdetail_internal("%s", detailText) : 0,
                hintText != nullptr ? errhint("%s", hintText) : 0,
                contextText != nullptr ? errcontext("%s", contextText) : 0);
    });
}

/// The exception in flight as the server would have raised it; null if memory is too short.
ErrorData* currentError() noexcept {
    try {
        try {
            throw;
        } catch (const ServerError& error) {
            return error.data();
        } catch (const Error& error) {
            report(ERROR, error.diagnostic());
        } catch (const std::bad_alloc&) {
            return nullptr;
        } catch (const std::exception& error) {
            report(ERROR,
                   Error(ErrorCode::Internal, "internal error: {}", error.what()).diagnostic());
        } catch (...) {
            report(ERROR, Error(ErrorCode::Internal, "unknown internal error").diagnostic());
        }
    } catch (const ServerError& error) {
        return error.data();
    } catch (...) {
        return nullptr;
    }
    return nullptr;
}

}  // namespace

const char* ServerError::what() const noexcept {
    return data_->message;
}

Diagnostic ServerError::diagnostic() const {
    const auto textOf = [](const char* text) { return fromServer(text != nullptr ? text : ""); };
    return {.message = textOf(data_->message),
            .detail = textOf(data_->detail),
            .hint = textOf(data_->hint),
            .hostState = unpack_sql_state(data_->sqlerrcode)};
}

void detail::callServer(Thunk thunk, void* closure) {
    MemoryContext callerContext = CurrentMemoryContext;
    ErrorData* volatile error = nullptr;
    std::exception_ptr exception;
    PG_TRY();
    {
        // Leaving PG_TRY by an exception would leave the server's handler stack dangling.
        try {
            thunk(closure);
        } catch (...) {
            exception = std::current_exception();
        }
    }
    PG_CATCH();
    {
        // Unwinding may delete the caller's context, but not the transaction's.
        MemoryContextSwitchTo(TopTransactionContext != nullptr ? TopTransactionContext
                                                               : callerContext);
        error = CopyErrorData();
        FlushErrorState();
        MemoryContextSwitchTo(callerContext);
    }
    PG_END_TRY();
    if (error != nullptr) {
        throw ServerError(error);
    }
    if (exception) {
        std::rethrow_exception(exception);
    }
}

void detail::callFromServer(Thunk thunk, void* closure) {
    ErrorData* error = nullptr;
    try {
        thunk(closure);
        return;
    } catch (...) {
        error = currentError();
    }
    if (error == nullptr) {
        ereport(ERROR, errcode(ERRCODE_OUT_OF_MEMORY), errmsg("out of memory"));
    }
    ReThrowError(error);
}

void warn(const Diagnostic& diagnostic) {
    report(WARNING, diagnostic);
}

void warn(const Warnings& warnings) {
    for (const Diagnostic& warning : warnings) {
        warn(warning);
    }
}

void notify(const Diagnostic& diagnostic) {
    report(NOTICE, diagnostic);
}

void connectInterrupts() {
    setInterruptSource(
        {.pending = &InterruptPending, .service = [] { server([] { CHECK_FOR_INTERRUPTS(); }); }});
}

}  // namespace starql::pg
