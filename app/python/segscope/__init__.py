"""Test scatter and segment kernels, and make exact histograms and segment reductions."""

from ._audit import Report, assert_scatter, audit
from ._core import VERSION
from ._histogram import Axis, Histogram
from ._probe import Case, ProbeReport, assert_kernel, probe
from ._reduce import histogram2d, segment_reduce
from ._trace import Trace, trace

__version__ = VERSION
__all__ = [
    "Axis",
    "Case",
    "Histogram",
    "ProbeReport",
    "Report",
    "Trace",
    "assert_kernel",
    "assert_scatter",
    "audit",
    "histogram2d",
    "probe",
    "segment_reduce",
    "trace",
]
