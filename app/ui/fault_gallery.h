#pragma once

#include "app/run/scenario.h"
#include "app/ui/background_jobs.h"

#include <QDialog>

class QToolButton;

namespace segscope {

/// The scenarios, grouped by what their faults do. Each one's thumbnail is a real run: the CPU's picture
/// beside the GPU's.
class FaultGallery final : public QDialog {
    Q_OBJECT

public:
    explicit FaultGallery(QWidget* parent);

    /// Shows it, and makes the thumbnails that it lacks on this device.
    void showOn(const gpu::DeviceChoice& device);

Q_SIGNALS:
    void chosen(const segscope::Scenario& scenario);

protected:
    void hideEvent(QHideEvent* event) override;

private:
    QWidget* cardFor(const Scenario& scenario);

    std::map<const Scenario*, QToolButton*> waiting_; ///< for their thumbnails
    BackgroundJobs jobs_{{.survivesGpuFailure = true, .watched = true}};
};

} // namespace segscope
