#pragma once

#include "core/probe/case.h"

namespace segscope {

/// A program of the user's that reads and writes .npy files.
struct ProgramKernel {
    std::string commandLine; ///< with placeholders, such as {ids}
    double timeLimit = 60;   ///< seconds for a run

    [[nodiscard]] bool takes(const std::string& placeholder) const {
        return commandLine.find('{' + placeholder + '}') != std::string::npos;
    }
};

/// It has a temporary folder for as long as it lasts. Throws InputError where the command line lacks a
/// placeholder, and so does a call where the program cannot be started.
[[nodiscard]] probe::Kernel kernelOf(const ProgramKernel& program, const NumberType& idType);

} // namespace segscope
