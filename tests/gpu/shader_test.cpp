#include "gpu/device/shader.h"

#include <QTest>
#include <rhi/qshader.h>

#include <cstddef>

using namespace segscope::gpu;

namespace {

using Offsets = QMap<QByteArray, std::size_t>;

Offsets offsetsOf(const QList<QShaderDescription::BlockVariable>& members) {
    Offsets offsets;
    for (const auto& member : members) {
        offsets[member.name] = static_cast<std::size_t>(member.offset);
    }
    return offsets;
}

QList<QShaderDescription::BlockVariable> parametersOf(Shader shader) {
    for (const auto& block : loadShader(shader).description().uniformBlocks()) {
        if (block.binding == parametersBinding) {
            return block.members;
        }
    }
    return {};
}

} // namespace

class ShaderTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void everyShaderIsBuiltForEveryBackend() {
        for (const Shader shader :
             {shaders::accumulate, shaders::checksum, shaders::clear, shaders::generate,
              shaders::locateFloat32, shaders::locateFloat64, shaders::locateLattice, shaders::gather,
              shaders::refineExtreme, shaders::resolve, shaders::search, shaders::mark,
              shaders::fused(Variant::Direct, false, "float32"),
              shaders::fused(Variant::Shared, true, "float64"), shaders::fused(Variant::Shared, true, "ids"),
              shaders::fused(Variant::Packed, false, "lattice")}) {
            const QShader compiled = loadShader(shader);
            QCOMPARE(compiled.description().computeShaderLocalSize(), (std::array{groupSize, 1U, 1U}));
            QSet<QShader::Source> languages;
            for (const QShaderKey& key : compiled.availableShaders()) {
                languages.insert(key.source());
                // qsb succeeds on these, and leaves a comment where the code should be.
                QVERIFY(!compiled.shader(key).shader().contains("unimplemented op"));
            }
            QCOMPARE(languages, (QSet{QShader::SpirvShader, QShader::GlslShader, QShader::HlslShader,
                                      QShader::MslShader}));
        }
    }

    void hostLayoutsMatchTheShaders() {
#define MEMBER(Type, name) {#name, offsetof(Type, name)}
        QCOMPARE(offsetsOf(parametersOf(shaders::generate)),
                 (Offsets{MEMBER(GenerateParameters, counter), MEMBER(GenerateParameters, factors),
                          MEMBER(GenerateParameters, lead), MEMBER(GenerateParameters, rows)}));
        QCOMPARE(offsetsOf(parametersOf(shaders::fused(Variant::Shared, false, "lattice"))),
                 (Offsets{MEMBER(FusedParameters, x),
                          MEMBER(FusedParameters, y),
                          MEMBER(FusedParameters, format),
                          MEMBER(FusedParameters, counter),
                          MEMBER(FusedParameters, factors),
                          MEMBER(FusedParameters, lead),
                          MEMBER(FusedParameters, rows),
                          MEMBER(FusedParameters, bins),
                          MEMBER(FusedParameters, sumWords),
                          MEMBER(FusedParameters, lowExponent),
                          MEMBER(FusedParameters, turns),
                          MEMBER(FusedParameters, cellWords),
                          MEMBER(FusedParameters, extra),
                          MEMBER(FusedParameters, countsWrap),
                          MEMBER(FusedParameters, refines),
                          MEMBER(FusedParameters, segments),
                          MEMBER(FusedParameters, width),
                          MEMBER(FusedParameters, indexWords),
                          MEMBER(FusedParameters, dropNegative),
                          MEMBER(FusedParameters, indexForEachItem),
                          MEMBER(FusedParameters, skipsNotFinite),
                          MEMBER(FusedParameters, firstIndex)}));
        QCOMPARE(offsetsOf(parametersOf(shaders::accumulate)),
                 (Offsets{MEMBER(AccumulateParameters, format), MEMBER(AccumulateParameters, firstCell),
                          MEMBER(AccumulateParameters, cells), MEMBER(AccumulateParameters, cellWords),
                          MEMBER(AccumulateParameters, sumWords), MEMBER(AccumulateParameters, lowExponent),
                          MEMBER(AccumulateParameters, extra), MEMBER(AccumulateParameters, hasData)}));
        QCOMPARE(
            offsetsOf(parametersOf(shaders::resolve)),
            (Offsets{MEMBER(ResolveParameters, firstColumn), MEMBER(ResolveParameters, width),
                     MEMBER(ResolveParameters, depth), MEMBER(ResolveParameters, indexWords),
                     MEMBER(ResolveParameters, dropNegative), MEMBER(ResolveParameters, skipped),
                     MEMBER(ResolveParameters, indexForEachItem), MEMBER(ResolveParameters, layoutRows)}));
        QCOMPARE(offsetsOf(parametersOf(shaders::gather)),
                 (Offsets{MEMBER(GatherParameters, first), MEMBER(GatherParameters, count),
                          MEMBER(GatherParameters, elementWords)}));
        QCOMPARE(offsetsOf(parametersOf(shaders::search)),
                 (Offsets{MEMBER(SearchParameters, valueFormat), MEMBER(SearchParameters, edgeFormat),
                          MEMBER(SearchParameters, firstValue), MEMBER(SearchParameters, valuesPerRow),
                          MEMBER(SearchParameters, edgesPerRow), MEMBER(SearchParameters, firstEdge),
                          MEMBER(SearchParameters, edgeCount)}));

        const auto locate = parametersOf(shaders::locateFloat64);
        QCOMPARE(offsetsOf(locate), (Offsets{MEMBER(LocateParameters, x), MEMBER(LocateParameters, y),
                                             MEMBER(LocateParameters, weights)}));
        QCOMPARE(offsetsOf(locate.first().structMembers),
                 (Offsets{MEMBER(Window, origin), MEMBER(Window, scale), MEMBER(Window, offset),
                          MEMBER(Window, base), MEMBER(Window, first), MEMBER(Window, count),
                          MEMBER(Window, total), MEMBER(Window, equalBins)}));
#undef MEMBER
    }
};

QTEST_GUILESS_MAIN(ShaderTest)
#include "shader_test.moc"
