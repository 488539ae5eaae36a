#include "app/ui/controls.h"

namespace segscope {

void addDrawingControls(Controls& form, const Document& document) {
    form.addTitledOption("flip", tr("Axes to flip"), flipNames);
    form.addTitledOption("aspect", tr("Aspect"), aspectNames);
    form.addOption("min-count", tr("Least rows in a bin that is drawn"), tr("1"));
    form.addOption("contours", tr("Contours: how many, or their levels"), tr("a count, or levels"));
    form.fold([&view = document.view()] {
        return view.flip != Flip::None || view.colouring.minCount != 0 || view.colouring.contours;
    });
}

} // namespace segscope
