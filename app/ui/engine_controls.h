#pragma once

#include "app/ui/controls.h"

namespace segscope {

class EngineControls final : public Controls {
public:
    EngineControls();

    void load(const Request& request) override;
    void store(Request& request) const override;

private:
    QComboBox* engines_;
    QComboBox* backend_;
    QComboBox* kernel_;
    QLabel* summary_;
    gpu::UserKernel shader_; ///< listed after the built-in kernels, once there has been one
};

} // namespace segscope
