// Times what a user of the window waits for. It needs no display.
#include "app/run/analyzer.h"
#include "core/support/text.h"
#include "tests/support/window.h"

#include <QComboBox>
#include <QProcess>

#include <format>
#include <fstream>
#include <iostream>

using namespace segscope;

namespace {

void report(std::string_view what, int runs, const std::function<double(int)>& seconds) {
    std::vector<double> times;
    times.reserve(static_cast<std::size_t>(runs));
    for (int run = 0; run < runs; ++run) {
        times.push_back(1000 * seconds(run));
    }
    std::ranges::sort(times);
    std::cout << std::format("{:<52}median {:7.1f} ms, worst {:7.1f} ms\n", what, times[times.size() / 2],
                             times.back())
              << std::flush;
}

void waitFor(const std::function<bool()>& done) {
    while (!done()) {
        QApplication::processEvents(QEventLoop::WaitForMoreEvents);
    }
}

Source storedPoints(std::size_t count) {
    std::vector<float> x(count);
    std::vector<float> y(count);
    const Gaussian gaussian({});
    for (std::size_t i = 0; i < count; ++i) {
        x[i] = static_cast<float>(gaussian.sample(i).x * Lattice::step);
        y[i] = static_cast<float>(gaussian.sample(i).y * Lattice::step);
    }
    return {std::move(x), std::move(y)};
}

void timeLaunch() {
    report("launch to the first picture", 7, [](int /*run*/) {
        const Stopwatch watch;
        QProcess child;
        child.start(QApplication::applicationFilePath(), {"launch"});
        child.waitForReadyRead();
        const double seconds = watch.seconds();
        child.waitForFinished();
        return seconds;
    });
}

void timeRepaint(test::WindowDriver& driver) {
    driver.open({.source = GeneratedSpec{.gaussian = {}, .samples = 10'000'000},
                 .grid = planeSpec({2048, 2048}),
                 .subject = &gpu::findKernel("overwrite")});
    driver.settle();
    report("pan or zoom three 2048² panes", 61, [&](int run) {
        const double side = 4 / (1 + run % 4 * 0.1);
        const Stopwatch watch;
        driver.heatmaps()->setViewport(
            Range{.x = {.lo = run * 0.002 - side, .hi = side}, .y = {.lo = -side, .hi = side}});
        driver.heatmaps()->repaint();
        return watch.seconds();
    });
}

void timeRebinning(test::WindowDriver& driver, std::string_view what, const SourceSpec& source) {
    driver.open({.source = source});
    driver.settle();
    report(what, 15, [&](int run) {
        QTest::qWait(300); // so that the GPU is in mid-run
        const Stopwatch watch;
        driver.heatmaps()->zoom(run % 2 == 0 ? 1.5 : 0.7);
        waitFor([&] {
            return driver.heatmaps()->figure().value_or(Figure{}).grid().range ==
                   driver.heatmaps()->viewport();
        });
        driver.heatmaps()->repaint();
        return watch.seconds();
    });
}

/// Float32 columns x, y and w, and a text of one letter, as a structured array.
Request tableOf(const test::Scratch& scratch, std::size_t rows) {
    const std::filesystem::path path = scratch.write(
        std::format("{}.npy", rows),
        test::npyFile(std::format("{{'descr': [('x', '<f4'), ('y', '<f4'), ('w', '<f4'), ('kind', '<U1')], "
                                  "'fortran_order': False, 'shape': ({},), }}",
                                  rows)));
    std::ofstream file(path, std::ios::app | std::ios::binary);
    const Gaussian gaussian({});
    for (std::size_t i = 0; i < rows; ++i) {
        const LatticePoint point = gaussian.sample(i);
        const std::array row{static_cast<float>(point.x * Lattice::step),
                             static_cast<float>(point.y * Lattice::step), static_cast<float>(point.y & 1023),
                             std::bit_cast<float>('a' + (point.x & 3))};
        file.write(reinterpret_cast<const char*>(row.data()), sizeof row);
    }
    return {.source = FileSpec{.path = path, .options = {}}};
}

/// From Enter until the CPU's picture is painted. Each differs in its number from the one before.
void timeQuestion(test::WindowDriver& driver, QLineEdit* field, const QString& pattern) {
    const auto enter = [&](int run) {
        QTest::qWait(300); // so that the GPU is in mid-run
        const auto before = driver.heatmaps()->figure().value_or(Figure{}).footnotes;
        field->setText(pattern.arg(run));
        field->setModified(true);
        const Stopwatch watch;
        QTest::keyClick(field, Qt::Key_Return);
        waitFor([&] { return driver.heatmaps()->figure().value_or(Figure{}).footnotes[0] != before[0]; });
        driver.heatmaps()->repaint();
        return watch.seconds();
    };
    enter(99); // it may have a column to read
    report("  " + pattern.arg("N").toStdString(), 11, enter);
}

void timeBrush(test::WindowDriver& driver, std::string_view what, Qt::KeyboardModifiers keys) {
    const QRect box = driver.heatmaps()->plot(0).box;
    const auto place = [&](int step) {
        return box.center() + QPoint(qRound(0.45 * box.width() * std::cos(step / 10.0)),
                                     qRound(0.45 * box.height() * std::sin(step / 10.0)));
    };
    QTest::mousePress(driver.heatmaps(), Qt::LeftButton, keys, place(-8));
    report(what, 51, [&](int run) {
        const Stopwatch watch;
        QTest::mouseMove(driver.heatmaps(), place(run));
        driver.heatmaps()->repaint();
        QApplication::processEvents();
        return watch.seconds();
    });
    QTest::mouseRelease(driver.heatmaps(), Qt::LeftButton, keys, place(50));
    driver.press(Qt::Key_Escape);
}

void timeExploring(test::WindowDriver& driver) {
    for (const std::size_t rows : {10'000'000U, 100'000'000U}) {
        Request request = tableOf(*driver.scratch, rows);
        request.engines = rows > 10'000'000 ? Engines::Cpu : Engines::Both;
        driver.open(request, {.panes = Panes::Auto});
        driver.settle();
        std::cout << grouped(rows) << " rows of a file\n";
        timeBrush(driver, "  a box's count and marginals, painted", Qt::ControlModifier);
        timeBrush(driver, "  a lasso's", Qt::ControlModifier | Qt::ShiftModifier);
        if (request.engines == Engines::Both) {
            auto* filter = driver.find<QLineEdit>("Filter");
            timeQuestion(driver, filter, "w > 500 + %1");
            timeQuestion(driver, filter, "kind == 'a' and -1 < x < 1.%1");
            test::WindowDriver::type(filter, "");
            QLineEdit* x = driver.find<QComboBox>("x column")->lineEdit();
            timeQuestion(driver, x, "x - y * 1.%1");
            timeQuestion(driver, x, "log10(w + 1.%1) / x ** 2");
            timeQuestion(driver, x, "hour(datetime(x * 1e5 + %1))");
        }
    }
}

void timeCancel(std::string_view what, Engines engines) {
    Analyzer analyzer;
    const Request request{.source = GeneratedSpec{.gaussian = {}, .samples = maxSamples}, .engines = engines};
    const auto cancelAfter = [&](double due) {
        const Stopwatch watch;
        try {
            std::ignore = analyzer.run(
                request,
                [&](std::string_view, std::uint64_t, std::uint64_t) {
                    if (watch.seconds() > due) {
                        throw Cancelled();
                    }
                },
                [](const RunResult&) {});
        } catch (const Cancelled&) {
            return watch.seconds() - due;
        }
        return 0.0;
    };
    cancelAfter(1); // opens the device
    report(what, 15, [&](int run) { return cancelAfter(0.2 + run * 0.013); });
}

} // namespace

int main(int argc, char** argv) try {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    test::WindowDriver driver;
    driver.start();
    if (argc > 1) {
        driver.open({});
        waitFor([&] { return driver.heatmaps()->figure().has_value(); });
        driver.heatmaps()->repaint();
        std::cout << "drawn\n" << std::flush;
        return 0;
    }
    timeLaunch();
    timeExploring(driver);
    timeRepaint(driver);
    timeRebinning(driver, "re-bin 10 million float32 points, to the CPU pane", storedPoints(10'000'000));
    timeRebinning(driver, "re-bin 10 million generated samples, likewise",
                  GeneratedSpec{.gaussian = {}, .samples = 10'000'000});
    driver.window.reset();
    timeCancel("a cancel takes hold, on the CPU", Engines::Cpu);
    timeCancel("a cancel takes hold, on the GPU", Engines::Gpu);
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
