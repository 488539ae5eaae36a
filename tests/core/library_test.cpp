#include "core/segscope.h"

#include <QJsonValue>
#include <QTest>

using namespace segscope;

namespace {

template <class T>
std::vector<T> valuesOf(const Report& report) {
    return {report.values<T>().begin(), report.values<T>().end()};
}

/// "parameter: message".
QString refusalOf(const auto& attempt) {
    try {
        std::ignore = attempt();
    } catch (const InputError& error) {
        return QString::fromUtf8(error.parameter()) + ": " + error.what();
    }
    return "(nothing was thrown)";
}

} // namespace

/// The public header's functions, from the shared library.
class LibraryTest : public QObject {
    Q_OBJECT

    const std::vector<std::int32_t> ids_{0, 2, 2, 9, -1};
    const std::vector<float> data_{1, 2, 4, 8, 16};

private Q_SLOTS:
    void binsColumnsOfDifferentTypes() {
        const std::vector<std::int32_t> x{0, 0, 0, 3, 9};
        const std::vector<float> y{0, 0, 0, 1, 1};
        const std::vector<std::int64_t> weights{(std::int64_t{1} << 60U) + 1, -(std::int64_t{1} << 60U), 2, 5,
                                                7};
        const Report report =
            histogram({.axes = {{.values = x, .bins = 2, .range = {{0, 4}}}, {.values = y, .bins = 2}},
                       .weights = weights});
        QCOMPARE(valuesOf<double>(report), (std::vector<double>{3, 0, 0, 5}));
        QCOMPARE(report.array().shape, (Dimensions{2, 2}));
        QCOMPARE(report.edges(1), (std::vector<double>{0, 0.5, 1}));
        QCOMPARE(report.ledger()[Skip::AboveX], 1);
        QCOMPARE(QJsonValue::fromJson(QByteArray::fromStdString(report.json()))["reference"]["total"], 8);
        QCOMPARE(histogram({.axes = {{.values = x}}}).values<std::int64_t>().size(), 256U);
    }

    void readsAnyStrides() {
        const std::vector<double> matrix{1, 2, 4, 8, 16, 32};
        const std::vector<std::int32_t> ids{0, 1, 1};
        const auto sum = [&](std::size_t first, Dimensions shape, std::vector<std::int64_t> strides) {
            const ArrayView view(&matrix[first], ElementType::Float64, std::move(shape), std::move(strides));
            return valuesOf<double>(
                compute({.name = "unsorted-segment-sum", .data = view, .ids = ids, .segments = 2}));
        };
        QCOMPARE(sum(0, {3, 2}, {}), (std::vector<double>{1, 2, 20, 40}));
        QCOMPARE(sum(0, {3, 2}, {8, 24}), (std::vector<double>{1, 8, 6, 48}));
        QCOMPARE(sum(5, {3, 2}, {-16, -8}), (std::vector<double>{32, 16, 10, 5}));
        QCOMPARE(sum(4, {3}, {-16}), (std::vector<double>{16, 5}));
        QCOMPARE(sum(0, {3, 2}, {0, 8}), (std::vector<double>{1, 2, 2, 4}));
    }

    void audits() {
        QVERIFY(audit(std::vector<float>{1, 0, 6}, {.ids = ids_, .data = data_}).ok());
        const Report clamped = audit(std::vector<float>{17, 0, 14}, {.ids = ids_, .data = data_});
        QVERIFY(!clamped.ok());
        QCOMPARE(clamped.causes().at(0), "id-clamp");
        QVERIFY(clamped.text().starts_with("The audited program invented 2 contributions"));
        QCOMPARE(valuesOf<double>(clamped), (std::vector<double>{1, 0, 6}));

        const Points points{.axes = {{.values = data_, .range = {{0, 16}}}}};
        QVERIFY(audit(std::vector{3, 2}, points).ok());
        QCOMPARE(audit(std::vector{3, 1}, points).causes().at(0), "open-upper-edge");
        // The axis with no bins of its own has as many as the output leaves for it.
        QVERIFY(audit(std::vector{3, 0, 0, 0, 1, 1},
                      Points{.axes = {{.values = data_, .bins = 2, .range = {{0, 16}}},
                                      {.values = data_, .range = {{0, 16}}}}})
                    .ok());
    }

    void mergesParts() {
        const auto part = [&](std::size_t first, std::size_t count) {
            return partial({.name = "unsorted-segment-mean",
                            .data = std::span(data_).subspan(first, count),
                            .ids = std::span(ids_).subspan(first, count),
                            .segments = 3,
                            .ignoreBadIndices = true});
        };
        const Report report = merge(std::array{part(2, 3), part(0, 2)});
        QCOMPARE(valuesOf<float>(report), (std::vector<float>{1, 0, 3}));
        QCOMPARE(report.ledger()[Skip::BadId], 2);
        QVERIFY(refusalOf([&] {
                    return merge(std::array{part(0, 1), part(0, 1).substr(0, 64)});
                }).startsWith("parts: parts[1]: it is damaged"));
    }

    void errorsNameArgumentsAndNoFlags() {
        QCOMPARE(
            refusalOf([&] { return compute({.name = "unsorted-segment-sum", .data = data_, .ids = ids_}); }),
            "segments: unsorted-segment-sum: `segments` is missing");
        QVERIFY(refusalOf([&] {
                    return compute(
                        {.name = "unsorted-segment-sum", .data = data_, .ids = ids_, .segments = 3});
                }).contains("`ignoreBadIndices` drops them"));
        QVERIFY(refusalOf([&] {
                    return histogram({.axes = {{.values = data_}}, .reduce = Reduce::Max});
                }).startsWith("weights: a max needs weights"));
        QVERIFY(refusalOf([&] {
                    return histogram({.axes = {{.values = data_}, {.values = std::span(data_).first(2)}}});
                }).contains("x has 5 values"));
        QVERIFY(refusalOf([&] {
                    return compute({.name = "lower-bound", .data = data_, .ids = ids_, .edges = data_});
                }).startsWith("ids: lower-bound takes `edges` `data`, and not `ids`"));
        QVERIFY(refusalOf([] { return histogram({}); }).startsWith("axes: "));
        QVERIFY(refusalOf([&] {
                    return audit(data_, {.ids = ids_, .segments = 3});
                }).startsWith("observed: `observed`: its shape is (5,)"));
        QVERIFY(refusalOf([&] {
                    return histogram({.axes = {{.values = data_}}}).values<float>();
                }).contains("int64 of shape (256,), and not float32"));
    }
};

QTEST_APPLESS_MAIN(LibraryTest)
#include "library_test.moc"
