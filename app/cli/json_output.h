#pragma once

#include <QJsonDocument>
#include <QJsonObject>

#include <iostream>

namespace segscope::cli {

inline void printJson(const QJsonObject& report) {
    std::cout << QJsonDocument(report).toJson().toStdString();
}

} // namespace segscope::cli
