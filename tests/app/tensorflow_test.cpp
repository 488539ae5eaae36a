#include "app/run/analyzer.h"
#include "core/sum/oracle.h"
#include "core/support/named.h"
#include "tests/support/arrays.h"
#include "tests/support/checks.h"
#include "tests/support/drivers.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace segscope;

namespace {

std::optional<Dimensions> shapeIn(const QJsonValue& json) {
    if (json.isUndefined()) {
        return std::nullopt;
    }
    Dimensions shape;
    for (const auto& length : json.toArray()) {
        shape.push_back(static_cast<std::uint64_t>(length.toInteger()));
    }
    return shape;
}

std::optional<Array> arrayIn(const QJsonValue& json) {
    const auto shape = shapeIn(json["shape"]);
    if (!shape) {
        return std::nullopt;
    }
    const auto type = static_cast<ElementType>(
        &findNamed(elementFormats, json["dtype"].toString().toStdString(), "type") - elementFormats.data());
    ArrayBuilder builder(type, *shape);
    std::size_t i = 0;
    for (const auto& value : json["values"].toArray()) {
        builder.set(i++, elementOf(value.toDouble(), type));
    }
    return std::move(builder).finish();
}

} // namespace

/// What TensorFlow 2.19 answered on its CPU, for each operator. Where it refused, `refused` has the words in
/// which segscope must name the same cause, and for a bad index, `without_bad_indices` has the sum of the
/// other rows.
class TensorFlowTest : public QObject {
    Q_OBJECT

    /// On this row's engine. Throws InputError.
    Array run(const QJsonValue& json, std::string_view policy) {
        QFETCH_GLOBAL(const QString, engine);
        const QJsonValue arrays = json["arrays"];
        const QJsonValue segments = json["options"]["segments"];
        const ops::Operator& op = ops::findOperator(json["op"].toString().toStdString());
        const Request request{
            .source = op.plan({.data = arrayIn(arrays["data"]),
                               .ids = arrayIn(arrays["ids"]),
                               .indices = arrayIn(arrays["indices"]),
                               .edges = arrayIn(arrays["edges"]),
                               .segments = segments.isUndefined()
                                               ? std::nullopt
                                               : std::optional<std::uint64_t>(segments.toInteger()),
                               .shape = shapeIn(json["options"]["shape"]),
                               .badIndices = findNamed(ops::badIndicesNames, policy, "policy").value}),
            .engines = engine == u"cpu" ? Engines::Cpu : Engines::Gpu,
            .device = {.backend = gpu::findBackend(engine == u"cpu" ? "auto" : engine.toStdString()),
                       .index = {}}};
        return analyzer_.run(request).primary().answer.shown();
    }

    Analyzer analyzer_;

private Q_SLOTS:
    void initTestCase_data() {
        test::useValidatedDrivers();
        QTest::addColumn<QString>("engine");
        for (const char* engine : {"cpu", "vulkan", "opengl"}) {
            QTest::newRow(engine) << engine;
        }
    }

    void givesTheSameAnswer_data() {
        QTest::addColumn<QJsonValue>("json");
        QFile file(QFINDTESTDATA("data/tensorflow_2.19.json"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        const QJsonArray cases = QJsonDocument::fromJson(file.readAll()).array();
        QCOMPARE(cases.size(), 50);
        for (qsizetype i = 0; i < cases.size(); ++i) {
            QTest::addRow("%s %lld", qPrintable(cases[i]["op"].toString()), i) << cases[i];
        }
    }

    void givesTheSameAnswer() {
        QFETCH_GLOBAL(const QString, engine);
        QFETCH(const QJsonValue, json);
        const std::string policy = json["options"]["bad-indices"].toString("default").toStdString();
        if (const std::optional<Array> result = arrayIn(json["result"])) {
            QCOMPARE(test::listArray(run(json, policy)), test::listArray(*result));
            return;
        }
        // TensorFlow's default is `error` on its CPU, and `ignore` on its GPU.
        const QString rest = json["without_bad_indices"].toString();
        const bool ignores = engine != u"cpu" && policy == "default" && !rest.isEmpty();
        QVERIFY(!json["refused"].toString().isEmpty());
        VERIFY_CONTAINS(test::refusalOf([&] { return run(json, ignores ? "error" : policy); }),
                        json["refused"].toString());
        if (ignores) {
            QCOMPARE(test::listArray(run(json, policy)), rest);
        }
    }
};

QTEST_MAIN(TensorFlowTest)
#include "tensorflow_test.moc"
