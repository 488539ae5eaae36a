#include "tests/support/checks.h"
#include "tests/support/program.h"

#include <QJsonArray>
#include <QJsonObject>

using namespace segscope;
using test::Run;

class UserShaderTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Run run(const QString& arguments) const {
        return test::runProgram(scratch_, arguments + " --kernel my.comp");
    }

    /// The template, with each text replaced by the next.
    void write(const QStringList& changes = {}) {
        QString source = template_;
        for (qsizetype i = 0; i < changes.size(); i += 2) {
            QVERIFY(source.contains(changes[i]));
            source.replace(changes[i], changes[i + 1]);
        }
        scratch_.write("my.comp", source.toStdString());
    }

    test::Scratch scratch_;
    QString template_;
    const QString add_ = "atomicAdd(bins[id], values[row]);";

private Q_SLOTS:
    void initTestCase() { template_ = test::runProgram(scratch_, "kernel-template").out; }

    void theTemplatePassesOnBothBackends() {
        write();
        const Run probes = run("self-test --json");
        QCOMPARE(probes.status, 0);
        QCOMPARE(probes.at("passed"), 48);
        const Run batches = run("bin --samples 5e6 --range=-2,2,-2,2 --json");
        QCOMPARE(batches.at("verdict"), "match");
        QCOMPARE(batches.at("observed.kernel"), "my.comp");
    }

    void theTemplatesFloatVersionSumsWeights() {
        write();
        scratch_.write("points.csv", "x,y,w\n0,0,0.1\n0,0,0.7\n1,1,-2.3\n");
        VERIFY_CONTAINS(run("bin points.csv --weight w").err,
                        "row 0 has the value 0.1, which the shader's integer type cannot hold");

        const QString loop = template_.mid(template_.indexOf("uint seen")).remove("//");
        write({"int values[]", "float values[]", "buffer Bins { int", "buffer FloatBins { uint", add_, loop});
        const Run sums = run("bin points.csv --weight w --json");
        QCOMPARE(sums.status, 0);
        QCOMPARE(sums.at("tolerated.bins"), 2);
    }

    void namesTheFaultAndShrinksTheInput_data() {
        QTest::addColumn<QStringList>("changes");
        QTest::addColumn<QJsonArray>("ids");
        QTest::newRow("overwrite") << QStringList{add_, "bins[id] = values[row];"} << QJsonArray{0, 0};
        QTest::newRow("id-clamp") << QStringList{"= ids[row];", "= min(ids[row], int(segments) - 1);"}
                                  << QJsonArray{1};
        QTest::newRow("index-overflow")
            << QStringList{"bins[id], values[row]);", "bins[id & 0xffff], values[row]);"}
            << QJsonArray{65'536};
        QTest::newRow("dropped-tail")
            << QStringList{"row >= count", "row >= count / 64u * 64u"} << QJsonArray{0};
    }
    void namesTheFaultAndShrinksTheInput() {
        QFETCH(const QStringList, changes);
        QFETCH(const QJsonArray, ids);
        write(changes);
        const Run probes = run("self-test --backend vulkan --json");
        QCOMPARE(probes.status, 1);
        QCOMPARE(probes.at("smallest_failure.ids"), ids);
        QStringList causes;
        for (const auto& check : probes.at("checks").toArray()) {
            causes.append(check.toObject().value("diagnosis")[0]["cause"].toString());
        }
        QVERIFY2(causes.contains(QTest::currentDataTag()), qUtf8Printable(causes.join(' ')));
    }

    void runsOnTheUsersIds() {
        write({"= ids[row];", "= ids[row] < 0 ? ids[row] + int(segments) : ids[row];"});
        scratch_.write("ids.npy", test::npyOf<std::int64_t>("<i8", "(5,)", {0, -1, -2, -2, 1}));
        QCOMPARE(run("audit --ids ids.npy --segments 6 --json").at("diagnosis.0.cause"), "negative-wrap");
    }

    void errorsGiveFileAndLine() {
        write({"int id = ids[row];", "int id = idz[row];"});
        const qsizetype line = template_.left(template_.indexOf("int id = ids")).count(u'\n') + 1;
        for (const char* command : {"bin", "self-test"}) {
            const Run refused = run(command);
            QCOMPARE(refused.status, 2);
            VERIFY_CONTAINS(refused.err, QString("my.comp:%1: 'idz' : undeclared identifier").arg(line));
        }
        write({"binding = 2) buffer Bins", "binding = 5) buffer Bins"});
        VERIFY_CONTAINS(run("bin").err, "the buffer Bins has binding 5");
    }

    /// Validation complains of a feature that is used and off.
    void whatAShaderNeedsIsTurnedOn_data() {
        QTest::addColumn<QStringList>("changes");
        const auto with = [](const char* extension, const QStringList& changes) {
            return QStringList{"#version 450",
                               QString("#version 450\n#extension %1 : require").arg(extension)} +
                   changes;
        };
        QTest::newRow("float atomics") << with(
            "GL_EXT_shader_atomic_float", {"int values[]", "float values[]", "int bins[]", "float bins[]"});
        QTest::newRow("64-bit atomics") << with(
            "GL_ARB_gpu_shader_int64 : require\n#extension GL_EXT_shader_atomic_int64",
            {"void main() {",
             "shared int64_t own[256];\nvoid main() {\nuint lane = gl_LocalInvocationID.x; own[lane] = 0L;",
             add_, "atomicAdd(own[lane], int64_t(values[row])); atomicAdd(bins[id], int(own[lane]));"});
        QTest::newRow("subgroup size")
            << with("GL_KHR_shader_subgroup_basic", {"values[row]);", "int(gl_SubgroupSize > 0u));"});
        QTest::newRow("votes") << with("GL_ARB_shader_group_vote",
                                       {"values[row]);", "int(anyInvocationARB(id >= 0)));"});
    }
    void whatAShaderNeedsIsTurnedOn() {
        QFETCH(const QStringList, changes);
        write(changes);
        const Run ran = run("bin --samples 1000 --backend vulkan --json");
        QVERIFY2(ran.at("verdict") == "match", qUtf8Printable(ran.err));
    }

    void aBackendThatCannotRunItIsSkipped() {
        // SPIRV-Cross has no OpenGL form of this extension.
        write({"#version 450", "#version 450\n#extension GL_EXT_shader_atomic_float : require",
               "int values[]", "float values[]", "int bins[]", "float bins[]"});
        const Run probes = run("self-test --json");
        QCOMPARE(probes.status, 0);
        QCOMPARE(probes.at("unavailable.0.backend"), "opengl");
        VERIFY_CONTAINS(probes.at("unavailable.0.reason").toString(), "float atomics");
        const Run refused = run("bin --backend opengl");
        QCOMPARE(refused.status, 3);
        VERIFY_CONTAINS(refused.err, "my.comp cannot run");

        write({"void main() {",
               "layout(constant_id = 0) const int n = 1 << 18;\nshared int huge[n * 4];\nvoid main() "
               "{\nhuge[ids[0]] = 1;",
               "values[row]);", "huge[id]);"});
        const Run nowhere = run("self-test");
        QCOMPARE(nowhere.status, 3);
        VERIFY_CONTAINS(nowhere.out, "of shared memory, and the shader takes 4,194,304");
    }

    void accessesPastABufferHarmNothing() {
        write({add_,
               "atomicAdd(bins[id], values[row] + values[row + 100000000u]); bins[row + 200000000u] = 1;"});
        for (const char* backend : {"vulkan", "opengl"}) {
            QCOMPARE(run(QString("bin --samples 1000 --json --backend ") + backend).at("verdict"), "match");
        }
    }

    void theProbesSeeAWriteThatBoundsChecksDrop() {
        write({" || id >= int(segments)", ""});
        const Run probes = run("self-test --backend vulkan --json");
        QCOMPARE(probes.status, 1);
        VERIFY_CONTAINS(probes.at("smallest_failure.outcome").toString(), "past the end of its buffer");
        write({"id >= int(segments)", "id >= bins.length()"});
        QCOMPARE(run("self-test --backend vulkan").status, 0);
    }

    void anEndlessShaderIsStopped() {
        // Some drivers end such a loop, though never soon.
        write({add_, "while (atomicAdd(bins[0], 2) != 1) {}"});
        const Run stopped = run("bin --time-limit 0.5");
        QCOMPARE(stopped.status, 3);
        VERIFY_CONTAINS(stopped.err, "did not finish within 0.5 s");
    }
};

QTEST_GUILESS_MAIN(UserShaderTest)
#include "user_shader_test.moc"
