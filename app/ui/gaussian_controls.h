#pragma once

#include "app/ui/controls.h"

namespace segscope {

/// Shown while the source is generated. It edits one component of a mixture at a time.
class GaussianControls final : public Controls {
public:
    GaussianControls();

    void load(const Request& request) override;
    void store(Request& request) const override;

private:
    /// With the fields' values for the one that is shown. Throws InputError.
    [[nodiscard]] std::vector<Component> components() const;
    void choose(std::size_t entry);
    void showComponent(std::size_t index);

    QLineEdit* samples_;
    QLineEdit* seed_ = nullptr;
    QComboBox* chooser_ = nullptr;
    FieldPair mean_{};
    FieldPair sigma_{};
    QLineEdit* rho_ = nullptr;
    QLineEdit* weight_ = nullptr;
    std::vector<Component> components_{1};
    std::size_t shown_ = 0;
};

} // namespace segscope
