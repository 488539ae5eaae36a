#pragma once

#include "core/data/precision.h"
#include "core/histogram/axes_spec.h"
#include "core/histogram/binning.h"
#include "core/scatter/arguments.h"

/// Reads another program's output together with its input. Where they do not fit, these throw InputError for
/// the parameter "observed", and leave its name to the caller.
namespace segscope {

/// The bins that `spec` asks for, or with none those of the observed array.
[[nodiscard]] Binning binningFor(const Array& observed, AxesSpec spec, const Source& points,
                                 HistogramLayout layout = {}, const Progress& progress = ignoreProgress);

/// The scatter that the observed array should hold. By default it has as many segments as that array.
[[nodiscard]] ops::Operation scatterFor(const ObservedArray& output, ops::Arguments arguments,
                                        std::optional<Shape> layout = {});

} // namespace segscope
