#include "tests/failing_driver/plan.h"

#include <cstdlib>
#include <fstream>
#include <sstream>

namespace segscope::test::failing {
namespace {

struct Plan {
    std::string text;
    std::string failure{};
    int callsLeft = 0; ///< negative once it has struck
    std::string file{};
};

/// A driver's entry points have no object to keep it in.
Plan& currentPlan() {
    static Plan plan;
    const char* variable = std::getenv(planVariable);
    if (const std::string text = variable != nullptr ? variable : ""; text != plan.text) {
        plan = {.text = text};
        std::istringstream words(text);
        std::getline(words >> plan.failure >> plan.callsLeft >> std::ws, plan.file);
    }
    return plan;
}

} // namespace

bool hasStruck(std::string_view failure) {
    return currentPlan().failure == failure && currentPlan().callsLeft < 0;
}

bool strikes(std::string_view failure) {
    Plan& plan = currentPlan();
    if (plan.failure != failure) {
        return false;
    }
    if (plan.callsLeft-- == 0) {
        std::ofstream(plan.file) << plan.text;
        return true;
    }
    return hasStruck(lost) || hasStruck(exhausted) || hasStruck(cramped);
}

bool allocationFails() {
    return strikes(shortage) || strikes(exhausted);
}

} // namespace segscope::test::failing
