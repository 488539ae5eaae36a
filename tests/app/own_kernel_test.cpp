// Shaders as their authors wrote them, and programs, through the self-test's probes.
#include "tests/support/checks.h"
#include "tests/support/program.h"

#include <QJsonArray>
#include <QJsonObject>

using namespace segscope;
using test::Run;

namespace {

const char* const usualHead = R"(#version 450
layout(local_size_x = 64) in;
layout(std430, binding = 0) readonly buffer Ids { int ids[]; };
layout(std430, binding = 1) readonly buffer Values { int values[]; };
layout(std430, binding = 2) buffer Bins { int bins[]; };
layout(std140, binding = 3) uniform Sizes { uint count; uint segments; };
)";

const char* const plain = R"(void main() {
    uint row = gl_GlobalInvocationID.x;
    if (row < count && uint(ids[row]) < segments) atomicAdd(bins[ids[row]], values[row]);
})";

const char* const striding = R"(void main() {
    for (uint row = gl_GlobalInvocationID.x; row < count; row += gl_NumWorkGroups.x * 64u)
        if (uint(ids[row]) < segments) atomicAdd(bins[ids[row]], values[row]);
})";

const char* const tiled = R"(shared int tile[1025];
void main() {
    for (uint i = gl_LocalInvocationID.x; i < 1024u; i += 64u) tile[i] = 0;
    barrier();
    uint row = gl_GlobalInvocationID.x;
    uint id = row < count ? uint(ids[row]) : segments;
    if (id < segments) {
        if (id < 1024u) atomicAdd(tile[id], values[row]); else atomicAdd(bins[id], values[row]);
    }
    barrier();
    for (uint i = gl_LocalInvocationID.x; i < min(segments, 1024u); i += 64u)
        if (tile[i] != 0) atomicAdd(bins[i], tile[i]);
})";

const char* const withSubgroups = R"(void main() {
    uint row = gl_GlobalInvocationID.x;
    if (row >= count || uint(ids[row]) >= segments) return;
    if (subgroupAllEqual(ids[row])) {
        int sum = subgroupAdd(values[row]);
        if (subgroupElect()) atomicAdd(bins[ids[row]], sum);
    } else {
        atomicAdd(bins[ids[row]], values[row]);
    }
})";

const char* const foreign = R"(#version 450
#extension GL_ARB_gpu_shader_int64 : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int SIGN = -1;
layout(std430, binding = 2) readonly buffer Keys { int64_t keys[]; };
layout(std430, set = 1, binding = 1) readonly buffer Rows { int src[]; };
layout(std430, binding = 0) buffer Out { int dst[]; };
layout(push_constant) uniform Push { uint num_features; float gain; uint numSegments; };
void main() {
    uint i = gl_GlobalInvocationID.x;
    uint row = i / num_features;
    if (row < keys.length() && uint64_t(keys[row]) < numSegments)
        atomicAdd(dst[uint(keys[row]) * num_features + i % num_features], SIGN * int(gain) * src[i]);
})";

const char* const foreignFlags = " --bind ids=2,values=1,bins=0 --define 0=32 --define SIGN=1,gain=1";

QString changed(QString source, const QString& from, const QString& to) {
    return source.contains(from) ? source.replace(from, to) : "the text to change is not there";
}

} // namespace

class OwnKernelTest : public QObject {
    Q_OBJECT

    Run probe(const QString& source, const QString& flags) {
        scratch_.write("my.comp", source.toStdString());
        return test::runProgram(scratch_, "self-test --kernel my.comp --json " + flags);
    }

    [[nodiscard]] Run probeProgram(const QString& line, const QString& flags = {}) const {
        return test::runInShell(scratch_,
                                QString("segscope self-test --json --command '%1' %2").arg(line, flags));
    }

    test::Scratch scratch_;
    const QString head_ = usualHead;
    const QString subgroupHead_ = changed(head_, "450",
                                          "450\n#extension GL_KHR_shader_subgroup_arithmetic : require\n"
                                          "#extension GL_KHR_shader_subgroup_vote : require");

private Q_SLOTS:
    void initTestCase() { scratch_.write("sign.glsl", "layout(constant_id = 0) const int SIGN = -1;\n"); }

    void correctShadersPass_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("flags");
        QTest::newRow("grid stride") << head_ + striding << "--backend vulkan";
        QTest::newRow("fixed groups")
            << head_ + changed(striding, "gl_NumWorkGroups.x", "5u") << "--backend opengl --groups 5";
        QTest::newRow("a tile") << head_ + tiled << "--backend vulkan --rows 0,20000";
        QTest::newRow("subgroups") << subgroupHead_ + withSubgroups << "--backend vulkan";
        QTest::newRow("another interface, on both backends") << foreign << foreignFlags;
        QTest::newRow("a macro") << changed(head_, "64", "GROUP") + plain
                                 << "--backend vulkan --define GROUP=32";
        QTest::newRow("vector loads") << changed(head_, "int ids[]", "ivec4 quads[]") +
                                             changed(plain, "ids[row]", "quads[row / 4u][row % 4u]")
                                      << "--backend vulkan";
        QTest::newRow("narrow ids that give the count")
            << changed(
                   changed(head_, "450", "450\n#extension GL_EXT_shader_explicit_arithmetic_types : require"),
                   "int ids[]", "int16_t ids[]") +
                   changed(plain, "row < count", "row < ids.length()")
            << "--backend vulkan --rows 0,999";
        QTest::newRow("a share for each group, and no loop")
            << head_ + changed(plain, "uint row = gl_GlobalInvocationID.x;",
                               "uint share = (count + gl_NumWorkGroups.x - 1u) / gl_NumWorkGroups.x;"
                               "if (gl_LocalInvocationID.x >= share) return;"
                               "uint row = gl_WorkGroupID.x * share + gl_LocalInvocationID.x;")
            << "--backend vulkan";
        QTest::newRow("a 64-bit minimum")
            << changed(changed(head_, "450",
                               "450\n#extension GL_ARB_gpu_shader_int64 : require\n"
                               "#extension GL_EXT_shader_atomic_int64 : require"),
                       "int bins[]", "int64_t bins[]") +
                   changed(plain, "atomicAdd", "atomicMin")
            << "--backend vulkan --reduce min --rows 0,999";
        QTest::newRow("a constant in a header")
            << changed(head_, "450",
                       "450\n#extension GL_GOOGLE_include_directive : require\n#include \"sign.glsl\"") +
                   changed(plain, "values[row]", "SIGN * SCALE * values[row]")
            << "--backend vulkan --define SIGN=1,SCALE=1 --rows 0,999";
        QTest::newRow("a maximum") << head_ + changed(plain, "atomicAdd", "atomicMax")
                                   << "--backend vulkan --reduce max";
        QTest::newRow("ids that are never bad") << head_ + changed(plain, " && uint(ids[row]) < segments", "")
                                                << "--backend vulkan --bad-ids none";
    }
    void correctShadersPass() {
        QFETCH(const QString, source);
        QFETCH(const QString, flags);
        const Run run = probe(source, flags);
        QVERIFY2(run.status == 0, qUtf8Printable(run.err + run.at("smallest_failure.outcome").toString()));
        QVERIFY(run.at("passed").toInt() > 20);
        QCOMPARE(run.at("unavailable"), QJsonArray());
    }

    void faultsThatBoundsChecksHideAreCaught_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("outcome");
        QTest::newRow("no check of the row") << changed(plain, "row < count && ", "") << "in place of";
        QTest::newRow("no check of a negative id")
            << changed(plain, "uint(ids[row]) < segments", "ids[row] < int(segments)") << "before the start";
        QTest::newRow("no check of a large id")
            << changed(plain, "uint(ids[row]) < segments", "ids[row] >= 0") << "past the end";
        QTest::newRow("a leader that has left")
            << changed(withSubgroups, "subgroupElect()", "gl_SubgroupInvocationID == 0u")
            << "holds 0 in place of 1";
        QTest::newRow("a tile one too long")
            << changed(tiled, "id < 1024u", "id <= 1024u") << "bin 1024 holds 0";
        QTest::newRow("a stride too long")
            << changed(striding, "* 64u", "* 128u") << "holds 192 in place of 193";
        QTest::newRow("a stride one too long")
            << changed(striding, "* 64u", "* 64u + 1u") << "holds 192 in place of 193";
    }
    void faultsThatBoundsChecksHideAreCaught() {
        QFETCH(const QString, body);
        QFETCH(const QString, outcome);
        const Run run = probe(subgroupHead_ + body, "--backend vulkan");
        QCOMPARE(run.status, 1);
        VERIFY_CONTAINS(run.at("smallest_failure.outcome").toString(), outcome);
    }

    void readsSpirvOfEachVersion() {
        scratch_.write("my.comp", foreign);
        scratch_.write("ids.npy", test::npyOf<std::int64_t>("<i8", "(3,)", {1, 1LL << 32, 1}));
        scratch_.write("data.npy", test::npyOf<std::int32_t>("<i4", "(3, 2)", {1, 2, 3, 4, 5, 6}));
        for (const char* target : {"vulkan1.0", "vulkan1.2", "vulkan1.3"}) {
            const Run run = test::runInShell(
                scratch_,
                QString("'" GLSLANG
                        "' --quiet --target-env %1 my.comp -o my.spv && segscope audit --ids ids.npy "
                        "--data data.npy --segments 2 --kernel my.spv --backend vulkan -o run.segscope %2 "
                        ">/dev/null && segscope bin run.segscope --json")
                    .arg(target, foreignFlags));
            QVERIFY2(run.at("verdict") == "match", qUtf8Printable(run.err));
            QCOMPARE(run.at("observed.total"), 14);
        }
        scratch_.write("cut.spv", scratch_.read("my.spv").substr(0, 301));
        VERIFY_CONTAINS(test::runProgram(scratch_, "self-test --kernel cut.spv").err,
                        "cut.spv: it is not valid SPIR-V");
    }

    void anInterfaceThatDoesNotFitIsAnError_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("message");
        const QString swapped =
            changed(changed(head_, "0) readonly", "1)  readonly"), "1) readonly", "0) readonly");
        QTest::newRow("bins first") << foreign << "" << "as in --bind ids=2,values=1.1,bins=0";
        QTest::newRow("values first") << swapped + plain << "" << "as in --bind ids=1,values=0,bins=2";
        QTest::newRow("no such binding") << head_ + plain << "--bind ids=7" << "the buffer Ids has binding 0";
        QTest::newRow("an unknown constant") << foreign << "--bind ids=2,bins=0" << "--define gain=VALUE";
        QTest::newRow("a misspelt name") << head_ + plain << "--define GRUOP=1" << "which is no macro";
        QTest::newRow("a fraction") << foreign << QString(foreignFlags) + ",SIGN=0.5" << "which is no int32";
        QTest::newRow("a flat group")
            << changed(head_, "= 64", "= 8, local_size_y = 8") + plain << "" << "--groups";
        QTest::newRow("too many groups") << head_ + plain << "--groups 1e7" << "--groups comes to 10,000,000";
    }
    void anInterfaceThatDoesNotFitIsAnError() {
        QFETCH(const QString, source);
        QFETCH(const QString, flags);
        QFETCH(const QString, message);
        const Run run = probe(source, flags);
        QCOMPARE(run.status, 2);
        VERIFY_CONTAINS(run.err, message);
    }

    void probesAProgram() {
        const QString line = "segscope op unsorted-segment-%1 --engine cpu --data {data} --ids {ids} "
                             "--segments {segments} -o {out}";
        const QString small = "--rows 0,3 --segments 2 --features 2";
        const Run right = probeProgram(line.arg("{reduce}"), small + " --reduce sum,min");
        QVERIFY2(right.status == 0, qUtf8Printable(right.err + right.out));
        const Run wrong = probeProgram(line.arg("mean"), small);
        QCOMPARE(wrong.status, 1);
        QCOMPARE(wrong.at("smallest_failure.ids"), QJsonArray({0, 0}));
        QCOMPARE(wrong.at("smallest_failure.outcome"), "bin [0, 0] holds 1 in place of 2");
    }

    void aProgramThatFailsIsAFinding() {
        const auto failureOf = [&](const QString& line) {
            const Run run = probeProgram(line, "--time-limit 1");
            return run.status == 1 ? run.at("checks.0.failure").toString() : run.err;
        };
        VERIFY_CONTAINS(failureOf("cat {ids} {out}"), "out.npy: No such file");
        VERIFY_CONTAINS(failureOf("true {ids} {out} ; touch ran"), "it wrote nothing to {out}");
        QVERIFY(!std::filesystem::exists(scratch_.path("ran")));
        VERIFY_CONTAINS(failureOf("cp {ids} {out}"), "its output is int64 of shape (4096,)");
        VERIFY_CONTAINS(failureOf("sh -c \"sleep 600\" {ids} {out}"), "did not finish within 1 s");
        for (const char* line : {"./nothing {ids} {out}", "true {ids}"}) {
            QCOMPARE(probeProgram(line).status, 2);
        }
    }
};

QTEST_GUILESS_MAIN(OwnKernelTest)
#include "own_kernel_test.moc"
