#pragma once

#include "core/analysis/result.h"
#include "core/support/error.h"

/// A verdict in words, the same for every front end.
namespace segscope {

/// The verdict in a sentence.
[[nodiscard]] std::string headline(const Result& result);

/// The evidence for the headline, or why the subject failed.
[[nodiscard]] std::string evidence(const Result& result);

/// "Cause: race (likely)".
[[nodiscard]] std::string titleOf(const Finding& finding);

/// Three lines for each finding: its title, its evidence and its fix.
[[nodiscard]] std::string summaryOf(std::span<const Finding> findings, std::string_view indent = {});

/// The headline, its evidence, and any findings.
[[nodiscard]] std::string conclusionOf(const Result& result);

/// Puts the parameters that the result's messages name into a front end's words.
void spellParameters(Result& result, const Spelling& spelling);

/// "93.4%". It is never 0% or 100% unless exactly so.
[[nodiscard]] std::string share(std::int64_t part, std::int64_t whole);

} // namespace segscope
