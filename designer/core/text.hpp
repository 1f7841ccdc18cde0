// Between the model's UTF-8 and Qt's strings.
#pragma once

#include <QLocale>
#include <QString>
#include <string>

namespace millrace::designer {

inline QString qt(std::string_view text) { return QString::fromUtf8(text.data(), std::ssize(text)); }
inline std::string utf8(const QString& text) { return text.toStdString(); }

// Qt would take a tip with tags in it for HTML, and an ampersand in a tab or a menu for a shortcut.
inline QString plain_tip(const QString& text) {
  return text.isEmpty() ? text : "<p style='white-space:pre-wrap'>" + text.trimmed().toHtmlEscaped() + "</p>";
}
inline QString plain_title(QString text) { return text.replace('&', "&&"); }

// A message of the runner's, as the start of a sentence.
inline QString sentence(const QString& text) { return text.left(1).toUpper() + text.mid(1); }

inline QString grouped(qint64 count) { return QLocale(QLocale::English).toString(count); }

}  // namespace millrace::designer
