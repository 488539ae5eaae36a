#pragma once

namespace segscope {

/// An installed copy has libraries that were built to look for their data in the environment. This points
/// them at the installed fonts and at the system's files instead, unless the user has said otherwise, and
/// tells whether this is such a copy. It changes the process's environment, so call it before any thread
/// starts.
bool useBundledFiles();

} // namespace segscope
