#include "tests/support/checks.h"
#include "tests/support/points.h"
#include "tests/support/program.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonArray>
#include <QJsonObject>

using namespace segscope;

namespace {

/// The path of the first member of `expected` that `found` lacks or changes. A null stands for any value.
// NOLINTNEXTLINE(misc-no-recursion)
QString firstChange(const QJsonValue& expected, const QJsonValue& found, const QString& path) {
    if (!expected.isObject() && !expected.isArray()) {
        return found.isUndefined() || (!expected.isNull() && expected != found) ? path : QString();
    }
    if (expected.type() != found.type() || expected.toArray().size() != found.toArray().size()) {
        return path;
    }
    QStringList changes;
    for (const QString& key : expected.toObject().keys()) {
        changes.append(firstChange(expected[key], found[key], path + '.' + key));
    }
    for (qsizetype i = 0; i < expected.toArray().size(); ++i) {
        changes.append(firstChange(expected[i], found[i], path + '.' + QString::number(i)));
    }
    changes.removeAll(QString());
    return changes.value(0);
}

} // namespace

/// What earlier versions saved and reported, which every later one must still open and give.
class ReleasedTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;

private Q_SLOTS:
    void initTestCase() {
        for (const QFileInfo& file : QDir(QFINDTESTDATA("data/released")).entryInfoList(QDir::Files)) {
            QVERIFY(QFile::copy(file.filePath(), scratch_.folder() + '/' + file.fileName()));
        }
    }

    void keepsItsResult_data() {
        QTest::addColumn<QJsonValue>("expected");
        for (const QJsonValueRef each :
             QJsonValue::fromJson(QByteArray::fromStdString(scratch_.read("runs.json"))).toArray()) {
            const QJsonValue run = each;
            QTest::newRow(qPrintable(run["args"].toVariant().toStringList().join(' '))) << run;
        }
    }

    void keepsItsResult() {
        QFETCH(const QJsonValue, expected);
        const test::Run run =
            test::runProgram(scratch_, QString(QTest::currentDataTag()) + " --json -o out.npy");
        QCOMPARE(run.status, expected["status"].toInt());
        if (expected["report"].isObject()) {
            QCOMPARE(firstChange(expected["report"], QJsonValue::fromJson(run.out.toUtf8()), "report"), "");
            const Array array = test::readArray(scratch_.path("out.npy"));
            QCOMPARE(QCryptographicHash::hash(array.bytes(), QCryptographicHash::Sha256).toHex(),
                     expected["sha256"].toString());
        }
    }

    /// Each pair is the first 100 rows of points.csv and the rest, as version 1 saved them.
    void opensPartsOfVersion1() {
        for (const auto& [name, flags] : {std::pair{"count", "--y none --range=-2,2"},
                                          {"mean", "--weight w --reduce mean --range=-2,2,-2,2"}}) {
            QCOMPARE(
                test::runProgram(scratch_, QString("merge %1-1.segpart %1-2.segpart -o merged.npy").arg(name))
                    .status,
                0);
            QCOMPARE(test::runProgram(scratch_,
                                      QString("bin points.csv --engine cpu --bins 4 -o whole.npy ") + flags)
                         .status,
                     0);
            QCOMPARE(scratch_.read("merged.npy"), scratch_.read("whole.npy"));
        }
    }
};

QTEST_GUILESS_MAIN(ReleasedTest)
#include "released_test.moc"
